//! Joins the rows of one column into paragraphs. Core takes each line for a bullet or a title, so
//! a line that the page's width broke must be made whole again.

use std::collections::HashSet;

use super::{
    glyphs::ICON,
    spans::{CELL_GAP_EMS, Row, Span},
};
use crate::library::extract::lines::{is_bullet, is_heading, is_margin_heading, separator, tidy};

/// Marks a hyphen that ended a row, until the whole text can say whether it belongs to the word.
const ROW_END_HYPHEN: char = '\u{1}';
/// Words that often come before a real hyphen, and rarely before one that only breaks a word.
const COMPOUND_STARTS: &[&str] = &[
    "back", "cross", "end", "front", "full", "hands", "high", "large", "long", "low", "non",
    "open", "real", "self", "short", "third", "well",
];
/// Words that often come after a real hyphen.
const COMPOUND_ENDS: &[&str] = &[
    "aware", "based", "critical", "driven", "end", "facing", "focused", "free", "friendly",
    "grade", "learn", "level", "making", "native", "off", "on", "oriented", "party", "person",
    "ready", "region", "scale", "solving", "source", "specific", "stack", "tenant", "term", "time",
    "up", "wide", "year",
];

/// The text of one row, or of one part of it, with the span that a next row could continue.
struct Line {
    text: String,
    /// The last of its cells.
    cell: Span,
    cell_count: usize,
}

/// Where a paragraph's text starts, and how.
#[derive(Clone, Copy)]
struct Indent {
    left: f64,
    /// Where the text starts after a bullet or an icon.
    after_bullet: Option<f64>,
}

pub(super) fn of_rows(rows: &[Row]) -> Vec<String> {
    let lines: Vec<_> = rows.iter().flat_map(lines_of_row).collect();
    let margin = lines.iter().fold(f64::MIN, |x, line| line.cell.right.max(x));
    let mut paragraphs: Vec<String> = Vec::new();
    let mut open: Option<(&Line, Indent)> = None;
    for line in &lines {
        match (paragraphs.last_mut(), open) {
            (Some(text), Some((above, indent))) if line.continues(above, indent, margin) => {
                append_row(text, &line.text);
                open = Some((line, indent));
            }
            _ => {
                paragraphs.push(line.text.clone());
                let after_bullet =
                    line.cell.second_word_left.filter(|_| starts_item(&line.cell.text));
                open = Some((line, Indent { left: line.cell.left, after_bullet }));
            }
        }
    }
    let without_icons = paragraphs.iter().map(|text| text.replace(ICON, " ").trim().to_owned());
    without_icons.collect()
}

fn lines_of_row(row: &Row) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for span in &row.0 {
        let Some(line) = lines.last_mut() else {
            lines.push(Line::of(span));
            continue;
        };
        let size = line.cell.size.min(span.size);
        let gap = (span.left - line.cell.right) / size;
        if gap < CELL_GAP_EMS && gap > -0.5 {
            let space = if gap > 0.14 { " " } else { "" };
            line.text.extend([space, &span.text]);
            line.cell.second_word_left.get_or_insert(span.left);
            (line.cell.right, line.cell.last_font) = (span.right, span.last_font);
        } else if is_margin_heading(&line.text)
            || line.cell.size.max(span.size) > 1.45 * size
            || gap > 1.5 && span.text.starts_with(is_bullet)
        {
            lines.push(Line::of(span));
        } else {
            line.text.extend([separator(&line.text, &span.text), &span.text]);
            (line.cell, line.cell_count) = (span.clone(), line.cell_count + 1);
        }
    }
    lines
}

impl Line {
    fn of(span: &Span) -> Self {
        Self { text: span.text.clone(), cell: span.clone(), cell_count: 1 }
    }

    /// Whether this is the rest of the line `above`, in a column whose text ends at `margin`.
    fn continues(&self, above: &Self, indent: Indent, margin: f64) -> bool {
        let (this, last) = (&self.cell, &above.cell);
        let size = last.size;
        let is_at = |x: f64| (this.left - x).abs() < 0.4 * size;
        let is_next_row = this.page != last.page
            || (0.5..1.95).contains(&((this.baseline - last.baseline) / size));
        if !is_next_row
            || self.cell_count > 1
            || (this.size - size).abs() > 0.12 * size
            || starts_item(&self.text)
            || is_heading(&self.text)
            || is_heading(&above.text)
        {
            return false;
        }
        // How much of the row would have been left if the next word had been put on it.
        let room = margin - last.right - (this.first_word_right - this.left) - 0.3 * size;
        let is_full = room < 0.5 * size;
        let is_nearly_full = room < 0.3 * (margin - indent.left);
        let first_word = self.text.split(' ').next().unwrap_or_default();
        let is_address =
            first_word.contains(['@', '/']) || first_word.trim_end_matches('.').contains('.');
        let word_count = above.text.split(' ').count();
        let is_mid_sentence =
            self.text.starts_with(char::is_lowercase) && !is_address && word_count > 2
                || is_unfinished(&above.text);
        if indent.after_bullet.is_some_and(is_at) {
            return is_full && !has_date_range(&self.text) || is_nearly_full && is_mid_sentence;
        }
        let is_aligned = (indent.left - 2.0 * size..indent.left + 3.0 * size).contains(&this.left);
        let ends_item = above.text.ends_with('.') && indent.after_bullet.is_some();
        let is_prose = word_count > 5
            && this.first_font == last.last_font
            && !above.text.contains(['|', '@'])
            && !ends_item
            && !self.text.split(' ').take(3).any(|word| word.ends_with(':'))
            && !has_date_range(&self.text)
            && !has_date_range(&above.text)
            && !is_address;
        is_aligned && (is_nearly_full && is_mid_sentence || is_full && is_prose)
    }
}

/// Whether the text starts with a bullet, an icon or the number of a list's item.
fn starts_item(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    let number = first.strip_suffix(['.', ')']);
    first.starts_with(|c| is_bullet(c) || c == ICON)
        || ["-", "–", "—", "*"].contains(&first)
        || number.is_some_and(|number| number.len() <= 2 && number.parse::<u8>().is_ok())
}

/// Whether the text ends as no title or sentence does.
fn is_unfinished(text: &str) -> bool {
    let last = text.rsplit(' ').next().unwrap_or_default();
    last.ends_with([',', '-', '\u{2010}', '\u{ad}', '–', '&', '/', '|'])
        || [
            "a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to",
            "with",
        ]
        .contains(&last)
}

fn years(text: &str) -> usize {
    let numbers = text.split(|c: char| !c.is_ascii_digit());
    numbers.filter(|it| it.len() == 4 && (it.starts_with("19") || it.starts_with("20"))).count()
}

pub(super) fn has_year(text: &str) -> bool {
    years(text) > 0
}

fn has_date_range(text: &str) -> bool {
    years(text) + usize::from(text.contains("Present")) > 1
}

fn append_row(text: &mut String, row: &str) {
    let mut ending = text.chars().rev();
    match (ending.next(), ending.next()) {
        (Some('\u{ad}'), _) => {}
        (Some('-' | '\u{2010}'), Some(before)) if before != ' ' => {
            text.pop();
            text.push(ROW_END_HYPHEN);
        }
        (Some('/' | '–' | '—'), Some(before)) if before != ' ' => {}
        _ => text.push(' '),
    }
    text.push_str(row);
}

/// Keeps or drops each hyphen that ended a row, and tidies the lines.
pub(super) fn resolve_hyphens(lines: &[String]) -> Vec<String> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '-';
    let mut vocabulary = None;
    let mut resolved = Vec::new();
    for line in lines {
        let mut parts = line.split(ROW_END_HYPHEN);
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let vocabulary: &HashSet<_> = vocabulary.get_or_insert_with(|| {
                lines
                    .iter()
                    .flat_map(|line| line.split(|c| !is_in_word(c)))
                    .map(str::to_lowercase)
                    .collect()
            });
            let start = text.rsplit(|c| !is_in_word(c)).next().unwrap_or_default();
            let end = part.split(|c| !is_in_word(c)).next().unwrap_or_default();
            if is_compound(start, end, vocabulary) {
                text.push('-');
            }
            text.push_str(part);
        }
        let text = text.strip_suffix('\u{ad}').map_or_else(|| tidy(&text), |it| tidy(it) + "-");
        resolved.extend(Some(text).filter(|text| !text.is_empty()));
    }
    resolved
}

/// Whether `start-end` is written with a hyphen. How the document spells it elsewhere decides first.
fn is_compound(start: &str, end: &str, vocabulary: &HashSet<String>) -> bool {
    let is_used = |hyphen| vocabulary.contains(&format!("{start}{hyphen}{end}").to_lowercase());
    if is_used("") || is_used("-") {
        return is_used("-");
    }
    !start.ends_with(char::is_lowercase)
        || !end.starts_with(char::is_lowercase)
        || start.contains('-')
        || end.contains('-')
        || COMPOUND_STARTS.contains(&start.to_lowercase().as_str())
        || COMPOUND_ENDS.contains(&end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joined(rows: [&str; 2], elsewhere: &str) -> String {
        let mut text = rows[0].to_owned();
        append_row(&mut text, rows[1]);
        resolve_hyphens(&[text, elsewhere.into()]).remove(0)
    }

    #[test]
    fn a_hyphen_at_the_end_of_a_row_stays_only_in_a_compound() {
        assert_eq!(joined(["on Snow-", "flake"], ""), "on Snowflake");
        assert_eq!(joined(["on Snow\u{ad}", "flake"], ""), "on Snowflake");
        assert_eq!(joined(["Postgre-", "SQL"], "PostgreSQL"), "PostgreSQL");
        assert_eq!(joined(["cross-", "functional"], ""), "cross-functional");
        assert_eq!(joined(["blue-", "green"], "a blue-green release"), "blue-green");
        assert_eq!(joined(["2019 -", "Present"], ""), "2019 - Present");
    }
}
