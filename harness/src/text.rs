//! Showing text that came from a user, a Core or a driver.

use anyhow::Result;
use serde::Serialize;

const EXCERPT_CHARS: usize = 200;

/// `text` with every control and direction-changing character spelled out, so that it stays text.
pub(crate) fn printable(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        // CI runners obey these wherever in a line of the log they stand.
        if c == '[' && (shown.ends_with("##") || shown.ends_with("##vso")) {
            shown.push('\\');
        }
        if is_control_or_direction(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// A quick test for text that [`printable`] would not change, which is most of a report.
pub(crate) fn is_plain(text: &str) -> bool {
    // With no early exit, this takes many bytes at a time.
    text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~') & (byte != b'['))
}

fn is_control_or_direction(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The start of `text`, printable and on one line.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((end, _)) => format!("{}… ({} bytes)", printable(&text[..end]), text.len()),
        None => printable(text),
    }
}

/// `value` as the text of a JSON file.
pub(crate) fn pretty_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// "1 case", "2 cases".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
