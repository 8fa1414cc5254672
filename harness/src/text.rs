//! Showing text that came from a user, a Core or a driver.

use std::borrow::Cow;

const EXCERPT_CHARS: usize = 200;

/// `text` with every control and direction-changing character spelled out, so that it stays text.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let steers = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        // CI runners obey these wherever in a line of the log they stand.
        if c == '[' && (shown.ends_with("##") || shown.ends_with("##vso")) {
            shown.push('\\');
        }
        if c.is_control() || steers { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// The start of `text`, printable and on one line.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((end, _)) => format!("{}… ({} bytes)", printable(&text[..end]), text.len()),
        None => printable(text),
    }
}

/// "1 case", "2 cases".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `word` as this system's shell needs it written.
pub(crate) fn quoted(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| {
        c.is_ascii_alphanumeric() || "-_./:=@".contains(c) || (cfg!(windows) && c == '\\')
    };
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        // PowerShell doubles a quote. A POSIX shell leaves the quotes to write one.
        format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" })).into()
    }
}
