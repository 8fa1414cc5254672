//! [`Original`], which gives a variant the form of the resume that it was made from.

use std::{fmt, sync::Arc};

use serde::Deserialize;

use super::{Format, markdown::PlainText};

/// A resume's format and markup, as they were when it was read. `Debug` shows no text.
#[derive(Clone)]
pub struct Original {
    pub(super) format: Format,
    pub(super) markdown: Option<Arc<str>>,
}

/// New text for some whole lines. It deserialises from one of Core's changes.
#[derive(Clone, Deserialize)]
pub struct Edit {
    /// The first line to replace, counted from 1.
    pub start_line: usize,
    /// The last line to replace.
    pub end_line: usize,
    /// Plain text, which may have another number of lines.
    pub proposed_text: String,
}

/// One line of a Markdown original.
#[derive(Clone, Copy)]
struct Line<'a> {
    source: &'a str,
    plain: &'a str,
}

impl Original {
    /// How many bytes of text it holds.
    pub fn bytes(&self) -> usize {
        self.markdown.as_deref().map_or(0, str::len)
    }

    /// What to tell the user about a variant of a PDF or Word file.
    pub fn layout_note(&self) -> Option<&'static str> {
        self.format.has_layout().then_some(
            "The variant is plain text. The original is a PDF or Word file, and its layout is lost.",
        )
    }

    /// The Markdown original with these edits made, and its markup kept on every other line.
    ///
    /// `None` means that Core's text is the variant: the original is not Markdown, or the edits
    /// overlap or name lines that it does not have.
    pub fn with_edits(&self, edits: &[Edit]) -> Option<String> {
        let source = self.markdown.as_deref()?;
        let plain = PlainText::of(source).text;
        let lines = source.split('\n').zip(plain.split('\n'));
        let lines: Vec<_> = lines.map(|(source, plain)| Line { source, plain }).collect();
        let mut edits: Vec<_> = edits.iter().collect();
        edits.sort_by_key(|edit| edit.start_line);

        let (mut variant, mut done) = (Vec::new(), 0);
        for edit in edits {
            let start = edit.start_line.checked_sub(1)?;
            variant.extend(lines.get(done..start)?.iter().map(|line| line.source.to_owned()));
            variant.extend(replace(lines.get(start..edit.end_line)?, &edit.proposed_text));
            done = edit.end_line;
        }
        variant.extend(lines[done..].iter().map(|line| line.source.to_owned()));
        Some(variant.join("\n"))
    }
}

impl fmt::Debug for Original {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Original").field("format", &self.format).finish_non_exhaustive()
    }
}

/// An edit may repeat or reorder some of its lines unchanged, and those keep their markup.
fn replace(old: &[Line<'_>], proposed: &str) -> Vec<String> {
    let new: Vec<_> = proposed.split('\n').collect();
    // Where the next line would be, if nothing had moved since the last unchanged line.
    let mut next = 0;
    let mut lines = Vec::new();
    for &text in &new {
        let mut places = (next..old.len()).chain(0..next.min(old.len()));
        // An empty line may stand for markup, such as a heading's underline, which must not move.
        let same = places.find(|&at| old[at].plain == text && (at == next || !text.is_empty()));
        if let Some(at) = same {
            lines.push(old[at].source.to_owned());
            next = at + 1;
        } else if let Some(line) = old.get(next).filter(|line| !new.contains(&line.plain)) {
            lines.push(line.reworded(text));
            next += 1;
        } else {
            lines.push(escape(text));
        }
    }
    lines
}

impl Line<'_> {
    /// New words in this line's place. A heading stays a heading, and a table's row a row.
    fn reworded(self, text: &str) -> String {
        let words = escape(text);
        let marks = self.source.len() - self.source.trim_start_matches(['#', '>', ' ']).len();
        let marks = &self.source[..marks];
        let line_break = ["  ", "\\"].into_iter().find(|it| self.source.ends_with(it));
        if text.trim().is_empty() {
            words
        } else if self.source.trim_start().starts_with('|') {
            format!("| {words} |")
        } else {
            let words = if marks.is_empty() { &words } else { words.trim_start() };
            let marks = if marks.ends_with('#') { "" } else { marks };
            format!("{marks}{words}{}", line_break.unwrap_or_default())
        }
    }
}

/// Escapes a line only if Markdown would otherwise take some of it for markup.
fn escape(text: &str) -> String {
    let is_underline = text.trim().chars().all(|c| c == '=' || c == '-');
    let is_plain = PlainText::of(text.trim()).text == text.trim() && !text.contains('<');
    if text.trim().is_empty() || is_plain && !is_underline && !text.starts_with(": ") {
        return text.to_owned();
    }
    let words = text.trim_start();
    let words = ["- ", "* ", "+ "].iter().find_map(|it| words.strip_prefix(it)).unwrap_or(words);
    let mut escaped = text[..text.len() - words.len()].to_owned();
    for (at, c) in words.char_indices() {
        if "\\`*_[]<>&~".contains(c) || at == 0 && c.is_ascii_punctuation() {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str =
        "Ines\n====\n### **Lead**\n- Ran *loads*\n- Cut `cost`\n\n| A | B |\n|-|-|\n";

    fn edited(edits: &[(usize, usize, &str)]) -> Option<String> {
        let edits = edits.iter().map(|&(start_line, end_line, text)| Edit {
            start_line,
            end_line,
            proposed_text: text.into(),
        });
        let original = Original { format: Format::Markdown, markdown: Some(SOURCE.into()) };
        original.with_edits(&edits.collect::<Vec<_>>())
    }

    #[test]
    fn lines_that_are_not_changed_keep_their_markup() {
        assert_eq!(edited(&[]).unwrap(), SOURCE);
        let two = edited(&[(7, 7, "C | D"), (4, 4, "- One\n- Two")]).unwrap();
        assert_eq!(two, SOURCE.replace("- Ran *loads*", "- One\n- Two").replace("A | B", "C | D"));
        let inside = edited(&[(1, 5, "Ines\n\nChief\n- Cut cost\n- New\n- Ran loads")]).unwrap();
        assert!(
            inside.starts_with("Ines\n====\n### Chief\n- Cut `cost`\n- New\n- Ran *loads*\n\n")
        );
    }

    #[test]
    fn new_text_stays_text() {
        for text in ["- Ran __init__ and <b>", "# 1 seller", "![x](http://a.example)", "===", "```"]
        {
            let variant = PlainText::of(&edited(&[(4, 4, text)]).unwrap()).text;
            assert_eq!(variant.lines().nth(3), Some(text));
        }
    }

    #[test]
    fn edits_that_do_not_fit_give_no_markdown() {
        for edits in [&[(0, 1, "a")][..], &[(9, 10, "a")], &[(3, 4, "a"), (4, 4, "b")]] {
            assert_eq!(edited(edits), None);
        }
    }
}
