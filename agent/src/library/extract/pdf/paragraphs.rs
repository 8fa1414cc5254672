//! Joins the rows of one column into paragraphs. Core takes each line for a bullet or a title, so
//! a line that the page's width broke must be made whole again.

use super::{
    glyphs::ICON,
    hyphens::{append_row, is_rest_of_address},
    spans::{CELL_GAP_EMS, Row, SPACE_EMS, Span},
};
use crate::library::extract::lines::{is_bullet, is_heading, is_margin_heading, separator};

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

pub(super) fn of_rows(mut rows: Vec<Row>) -> Vec<String> {
    join_tall_cells(&mut rows);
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
    paragraphs.iter().map(|text| without_icons(text)).collect()
}

/// An icon before a sentence is its bullet. One before a heading, an address or a date is not.
fn without_icons(text: &str) -> String {
    let is_sentence = text.split(' ').count() > 5
        && text.matches(ICON).count() == 1
        && !text.contains(['@', '|'])
        && !has_date_range(text);
    let bullet = if is_sentence && text.starts_with(ICON) { "• " } else { "" };
    format!("{bullet}{}", text.replace(ICON, " ").trim())
}

/// Moves the lower rows of a table's cell up into its first, so that the cells beside it follow all
/// of its text. A cell is known by being drawn whole before the next.
fn join_tall_cells(rows: &mut [Row]) {
    for index in 0..rows.len() {
        let (row, below) = rows[index..].split_first_mut().expect("the index is in range");
        let mut is_table = false;
        for place in 0..row.0.len() {
            let next = row.0.get(place + 1).map(|next| (next.left, next.order));
            let cell = &mut row.0[place];
            let parts = lower_rows_of(cell, below);
            let is_whole = |(_, order)| cell.order + parts.len() + 1 == order;
            if parts.is_empty() || !next.map_or(is_table, is_whole) {
                continue;
            }
            is_table = true;
            let mut right = cell.right;
            for (index, place) in parts {
                let part = below[index].0.remove(place);
                let word_end = right + part.first_word_right - part.left + 1.5 * part.size;
                let is_wrapped = is_unfinished(&cell.text)
                    || part.text.starts_with(char::is_lowercase)
                    || part.first_font == cell.last_font
                        && next.is_some_and(|(left, _)| word_end > left);
                if is_wrapped {
                    append_row(&mut cell.text, &part.text);
                } else {
                    cell.text.extend([" | ", &part.text]);
                }
                right = part.right;
            }
        }
    }
}

/// The row and the place of each span that is drawn straight after `cell` and straight below it.
fn lower_rows_of(cell: &Span, below: &[Row]) -> Vec<(usize, usize)> {
    let (mut parts, mut last) = (Vec::new(), cell);
    for (index, row) in below.iter().enumerate().take(6) {
        let is_next = |span: &Span| {
            span.order == last.order + 1
                && span.left < last.right
                && last.left < span.right
                && span.baseline - last.baseline < 2.0 * last.size
                && (span.size - last.size).abs() < 0.25 * last.size
                && ![span, last].iter().any(|it| starts_item(&it.text) || is_heading(&it.text))
        };
        if let Some(place) = row.0.iter().position(is_next) {
            parts.push((index, place));
            last = &row.0[place];
        }
    }
    parts
}

/// Adds a column that text flows on into, perhaps in the middle of a sentence.
pub(super) fn append_column(lines: &mut Vec<String>, column: Vec<String>) {
    let mut column = column.into_iter().peekable();
    if let Some(last) = lines.last_mut().filter(|last| last.contains(' ') && !last.ends_with('.')) {
        let is_rest = |first: &String| {
            !starts_item(first)
                && !is_heading(first)
                && (is_unfinished(last)
                    || starts_item(last) && first.ends_with('.')
                    || first.starts_with(char::is_lowercase) && first.contains(' '))
        };
        if let Some(first) = column.next_if(is_rest) {
            append_row(last, &first);
        }
    }
    lines.extend(column);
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
            let is_new_word =
                span.first_font != line.cell.last_font && span.text.starts_with(char::is_uppercase);
            line.text
                .extend([if gap.abs() > SPACE_EMS || is_new_word { " " } else { "" }, &span.text]);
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
            || (0.5..2.25).contains(&((this.baseline - last.baseline) / size));
        if !is_next_row
            || self.cell_count > 1
            || last.has_cells
            || (this.size - size).abs() > 0.12 * size
            || starts_item(&self.text)
            || is_heading(&self.text)
            || is_heading(&above.text)
        {
            return false;
        }
        if is_rest_of_address(&above.text, &self.text) {
            return true;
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
                || is_unfinished(&above.text)
                || self.text.starts_with(['|', '–']);
        if indent.after_bullet.is_some_and(is_at) {
            return is_full && !has_date_range(&self.text) || is_nearly_full && is_mid_sentence;
        }
        let is_aligned = (indent.left - 2.0 * size..indent.left + 3.0 * size).contains(&this.left);

        let has_label = self.text.split(' ').take(3).any(|word| word.ends_with(':'));
        let is_complete =
            above.text.ends_with('.') || has_date_range(&above.text) || above.text.contains('@');
        // Dates on a row of their own follow a title, unless the title is a list of parts.
        let starts_anew =
            has_label || is_address || has_date_range(&self.text) && !above.text.contains('|');
        let is_prose =
            (word_count > 3 || above.text.contains(", ")) && this.first_font == last.last_font;
        is_aligned
            && (is_nearly_full && is_mid_sentence
                || is_full && is_prose && !is_complete && !starts_anew)
    }
}

/// Whether the text starts with a bullet, an icon or the number of a list's item.
pub(super) fn starts_item(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    let ends_dates = text.split(' ').count() <= 3 && (has_year(text) || text.ends_with("Present"));
    let number = first.strip_suffix(['.', ')']);
    first.starts_with(|c| is_bullet(c) || c == ICON)
        || ["-", "–", "—", "*"].contains(&first) && !ends_dates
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

fn count_years(text: &str) -> usize {
    let numbers = text.split(|c: char| !c.is_ascii_digit());
    numbers.filter(|it| it.len() == 4 && (it.starts_with("19") || it.starts_with("20"))).count()
}

pub(super) fn has_year(text: &str) -> bool {
    count_years(text) > 0
}

fn has_date_range(text: &str) -> bool {
    count_years(text) + usize::from(text.contains("Present")) > 1
}
