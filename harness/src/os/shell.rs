//! Writing a command for this system's shell.

use std::borrow::Cow;

/// `word` as this system's shell needs it written.
pub(crate) fn quoted(word: &str) -> Cow<'_, str> {
    let is_safe = |c: char| {
        c.is_ascii_alphanumeric() || "-_./:=@".contains(c) || (cfg!(windows) && c == '\\')
    };
    if !word.is_empty() && word.chars().all(is_safe) {
        word.into()
    } else {
        // PowerShell doubles a quote. A POSIX shell leaves the quotes to write one.
        format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" })).into()
    }
}
