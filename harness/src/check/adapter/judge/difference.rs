//! Saying how a text that should have been passed on unchanged was changed.

use serde_json::Value;

use crate::text::printable;

/// How many bytes are shown on each side of the first difference.
const CONTEXT_BYTES: usize = 30;

/// Two texts around the place where they first differ.
#[derive(Debug, PartialEq)]
pub(super) struct Difference {
    /// The index of the first byte that differs.
    pub(super) at: usize,
    pub(super) expected: String,
    pub(super) seen: String,
    /// The common mistake that explains it, as the end of a sentence about the text.
    pub(super) mistake: Option<&'static str>,
}

impl Difference {
    pub(super) fn between(expected: &[u8], seen: &[u8]) -> Self {
        let at = expected.iter().zip(seen).take_while(|(a, b)| a == b).count();
        let mistake = likely_mistake(expected, seen, at);
        Self { at, expected: excerpt_around(expected, at), seen: excerpt_around(seen, at), mistake }
    }
}

fn excerpt_around(text: &[u8], at: usize) -> String {
    let is_boundary = |index: &usize| text.get(*index).is_none_or(|byte| byte & 0xc0 != 0x80);
    let start = (0..=at.saturating_sub(CONTEXT_BYTES)).rfind(is_boundary).unwrap_or(0);
    let end = ((at + CONTEXT_BYTES).min(text.len())..).find(is_boundary).unwrap_or(text.len());
    let [before, after] = [start > 0, end < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
    format!("`{before}{}{after}`", printable(&String::from_utf8_lossy(&text[start..end])))
}

fn likely_mistake(expected: &[u8], seen: &[u8], at: usize) -> Option<&'static str> {
    let json = |text: &[u8]| serde_json::from_slice::<Value>(text).ok();
    let without_returns =
        |text: &[u8]| Vec::from_iter(text.iter().copied().filter(|it| *it != b'\r'));
    Some(match (&expected[at..], &seen[at..]) {
        ([], b"\n" | b"\r\n") => "has a final newline that does not belong to it",
        _ if expected.trim_ascii() == seen.trim_ascii() => "has other white space around it",
        _ if seen.is_empty() => "is empty",
        (_, []) => "is cut short",
        ([], _) => "has something added to its end",
        _ if without_returns(expected) == without_returns(seen) => "has other line endings",
        _ if seen.starts_with("\u{feff}".as_bytes()) => "starts with a byte order mark",
        _ if json(seen).as_ref().and_then(Value::as_str).map(str::as_bytes) == Some(expected) => {
            "is encoded as JSON a second time"
        }
        _ if json(expected).is_some_and(|it| Some(it) == json(seen)) => {
            "was parsed and written out again"
        }
        ([0x80..=0xff, ..], rest) if rest.starts_with("\u{fffd}".as_bytes()) => {
            "has a replacement character, as when UTF-8 is decoded in pieces"
        }
        ([0x80..=0xff, ..], _) | (_, [0x80..=0xff, ..]) => {
            "has other non-ASCII characters, as after a change of encoding or Unicode normalisation"
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_common_mistake_is_named() {
        let original = "{\"b\": \"Zoë\",\n\"a\":1}";
        let table = [
            (format!("{original}\n"), "final newline"),
            (format!(" {original}"), "white space"),
            (String::new(), "empty"),
            (original[..5].to_owned(), "cut short"),
            (original.repeat(2), "added"),
            (original.replace('\n', "\r\n"), "line endings"),
            (format!("\u{feff}{original}"), "byte order mark"),
            (Value::from(original).to_string(), "second time"),
            (r#"{"a":1,"b":"Zo\u00eb"}"#.to_owned(), "parsed"),
            (original.replace('ë', "\u{fffd}\u{fffd}"), "in pieces"),
            (original.replace('ë', "Ã«"), "encoding"),
            (original.replace('ë', "e\u{308}"), "normalisation"),
        ];
        for (changed, words) in table {
            let mistake = Difference::between(original.as_bytes(), changed.as_bytes()).mistake;
            assert!(mistake.is_some_and(|it| it.contains(words)), "{changed:?}: {mistake:?}");
        }
        assert_eq!(Difference::between(b"{\"a\":1}", b"{\"a\":2}").mistake, None);
    }

    #[test]
    fn the_texts_are_shown_around_the_difference_and_cut_between_characters() {
        let text = "€".repeat(40);
        let difference = Difference::between(text.as_bytes(), format!("{text}\n").as_bytes());
        let end = "€".repeat(10);
        assert_eq!(difference.at, 120);
        assert_eq!(
            (difference.expected, difference.seen),
            (format!("`…{end}`"), format!("`…{end}\\n`"))
        );
    }
}
