//! Splits a text that is too long for one reply.

use serde::Serialize;

/// One piece of a text. The pieces, joined in order, are the whole text.
#[derive(Serialize)]
pub(super) struct Part<'a> {
    part: usize,
    parts: usize,
    text: &'a str,
}

impl<'a> Part<'a> {
    /// An empty part with the longest numbers, to measure the rest of a reply with.
    pub(super) const EMPTY: Self =
        Self { part: u32::MAX as usize, parts: u32::MAX as usize, text: "" };

    /// Gives this part of `text`, counted from 1. Each may take `room` bytes as a JSON string.
    pub(super) fn of(text: &'a str, room: usize, part: usize) -> Option<Self> {
        let pieces = split(text, room);
        Some(Self { part, parts: pieces.len(), text: pieces.get(part.checked_sub(1)?)? })
    }
}

/// Each piece ends with a line if it holds the end of one, and is never empty.
fn split(mut rest: &str, room: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    loop {
        let mut used = 0;
        let overflow = rest.char_indices().find(|&(index, character)| {
            used += escaped_length(character);
            used > room && index > 0
        });
        let Some((end, _)) = overflow else {
            pieces.push(rest);
            return pieces;
        };
        let (piece, after) = rest.split_at(rest[..end].rfind('\n').map_or(end, |line| line + 1));
        pieces.push(piece);
        rest = after;
    }
}

fn escaped_length(character: char) -> usize {
    match character {
        '"' | '\\' | '\u{8}' | '\u{c}' | '\n' | '\r' | '\t' => 2,
        '\0'..' ' => 6,
        _ => character.len_utf8(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_fit_and_leave_nothing_out() {
        let text: String = ('\0'..='\u{ff}').chain("🦀\"\\\n".chars()).cycle().take(900).collect();
        for room in 6..40 {
            let pieces = split(&text, room);
            assert_eq!(pieces.concat(), text);
            assert!(pieces.iter().all(|it| serde_json::to_string(it).unwrap().len() <= room + 2));
        }
    }

    #[test]
    fn a_line_is_split_only_if_it_cannot_fit() {
        assert_eq!(split("ab\ncd\nefghijkl", 6), ["ab\n", "cd\n", "efghij", "kl"]);
        assert!(Part::of("ab", 6, 0).is_none() && Part::of("ab", 6, 2).is_none());
    }
}
