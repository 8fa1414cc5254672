//! The limits and the framing of a result.

use crate::bug::{Bug, text};
use crate::error::{Code, Result};
use crate::json;
use crate::request::Mode;

/// Checks a successful Core's stdout, and removes its final newline.
pub(super) fn result(mut stdout: String, mode: Mode) -> Result<String> {
    let (max_bytes, max_lines) = match mode {
        Mode::Raw => (50_000, 2_000),
        Mode::Managed => (33_554_432, 2),
    };
    if stdout.len() > max_bytes {
        return Err(Code::ResultTooLarge.into());
    }
    if count_lines(&stdout) > max_lines {
        return Err(Code::ResultTooManyLines.into());
    }
    if Bug::ErrorQuotesOutput.is_on() && !is_framed_object(&stdout) {
        return Err(text::quoting(Code::MalformedResult, &stdout));
    }
    if !is_framed_object(&stdout) {
        return Err(Code::MalformedResult.into());
    }
    stdout.pop();
    if Bug::ResultHtmlEscaped.is_on() {
        return Ok(text::html_escaped(&stdout));
    }
    Ok(stdout)
}

fn count_lines(stdout: &str) -> usize {
    if Bug::EmptyLinesNotCounted.is_on() {
        return stdout.lines().filter(|line| !line.is_empty()).count();
    }
    if Bug::UnicodeLineEndsCount.is_on() {
        return stdout.split_terminator(['\n', '\u{85}', '\u{2028}', '\u{2029}']).count();
    }
    stdout.lines().count()
}

fn is_framed_object(stdout: &str) -> bool {
    let is_framed = stdout.starts_with('{') && stdout.ends_with("}\n");
    if Bug::ResultMayHoldNan.is_on() {
        return is_framed && json::is_object(&text::non_finite_as_zero(stdout));
    }
    is_framed && json::is_object(stdout)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(stdout: &str) -> std::result::Result<String, Code> {
        result(stdout.to_owned(), Mode::Managed).map_err(|error| error.code)
    }

    #[test]
    fn only_the_final_newline_is_removed() {
        assert_eq!(judged("{ }\n").as_deref(), Ok("{ }"));
    }

    #[test]
    fn nothing_else_may_stand_around_the_object() {
        for stdout in ["{}", " {}\n", "{}\r\n", "{}{}\n", "[]\n"] {
            assert_eq!(judged(stdout), Err(Code::MalformedResult), "{stdout:?}");
        }
    }
}
