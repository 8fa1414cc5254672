//! Finds columns, and puts them in reading order.
//!
//! A gap that runs down several rows may part two columns, or only the cells of a table, such as
//! titles and their dates. The order of drawing tells them apart: a program draws a table row by
//! row, and columns one after the other.

use std::ops::Range;

use super::{
    paragraphs,
    spans::{Row, Span},
};
use crate::library::extract::lines::{append_side_column, has_email, is_heading};

/// The least width of a gutter, in points.
const GUTTER_WIDTH: f64 = 4.0;

/// Some rows that no text crosses at `x`, with text on both sides.
struct Gutter {
    rows: Range<usize>,
    x: f64,
}

/// The spans on one side of a gutter, a list for each row that has any.
struct Side<'a>(Vec<&'a [Span]>);

/// Adds the text of `rows` to `lines`.
pub(super) fn read(mut rows: Vec<Row>, lines: &mut Vec<String>) {
    while let Some(mut gutter) = first_gutter(&rows) {
        gutter.extend(&rows);
        let below = rows.split_off(gutter.rows.end);
        let beside = rows.split_off(gutter.rows.start);
        lines.extend(paragraphs::of_rows(rows));
        read_columns(beside, gutter.x, lines);
        rows = below;
    }
    lines.extend(paragraphs::of_rows(rows));
}

fn read_columns(rows: Vec<Row>, x: f64, lines: &mut Vec<String>) {
    let [left, right] = Side::both(&rows, x);
    let has_sections = left.has_heading() && right.has_heading();
    let is_sidebar = has_sections && is_uneven(&left, &right);
    // The name is the largest text, and comes first.
    let starts_right = has_sections && right.largest_size() > 1.2 * left.largest_size();
    let [mut first, mut second] = [left, right].map(|side| Row::group(side.0.concat()));
    if starts_right {
        std::mem::swap(&mut first, &mut second);
    }
    read(first, lines);
    let mut column = Vec::new();
    read(second, &mut column);
    let has_contact = column.iter().take_while(|line| !is_heading(line)).any(|it| has_email(it));
    if is_sidebar || has_contact {
        append_side_column(lines, column);
    } else {
        paragraphs::append_column(lines, column);
    }
}

/// Text flows from one column into the next only if they have much the same width.
fn is_uneven(left: &Side<'_>, right: &Side<'_>) -> bool {
    let (left, right) = (left.extent(), right.extent());
    let (first, second) = (right.start - left.start, right.end - right.start);
    first.min(second) < 0.7 * first.max(second)
}

fn first_gutter(rows: &[Row]) -> Option<Gutter> {
    let mut stretches = interleaved_stretches(rows, 0..rows.len()).into_iter();
    let by_order = stretches.find_map(|range| best_gutter(rows, range));
    // Some programs draw even columns row by row. Then only headings on both sides show them.
    let by_headings = gutters(rows, 0..rows.len())
        .filter(|gutter| {
            let sides = Side::both(&rows[gutter.rows.clone()], gutter.x);
            sides.iter().all(|it| it.0.len() >= 3 && it.has_heading() && !it.is_labels())
        })
        .max_by_key(|gutter| gutter.weight(rows));
    match (by_order, by_headings) {
        (Some(part), Some(whole))
            if whole.rows.contains(&part.rows.start)
                && whole.weight(rows).0 > 2 * part.weight(rows).0 =>
        {
            Some(whole)
        }
        (by_order, by_headings) => by_order.or(by_headings),
    }
}

/// Whether the two sides are columns, and not the cells of rows.
fn are_columns([left, right]: [Side<'_>; 2]) -> bool {
    if left.0.is_empty() || right.0.is_empty() || left.is_labels() || right.is_labels() {
        return false;
    }
    let on_left = left.spans().map(|span| (span.order, true));
    let mut drawn: Vec<_> = on_left.chain(right.spans().map(|span| (span.order, false))).collect();
    drawn.sort_unstable();
    let changes_of_side = drawn.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
    // One row of a table, whose cells are joined into a line.
    let is_one_row = left.0.len().max(right.0.len()) <= 5
        && [&left, &right].iter().all(|side| !side.has_heading() && !side.has_items())
        && left.spans().chain(right.spans()).any(|span| paragraphs::has_year(&span.text));
    left.has_heading() && right.has_heading()
        || changes_of_side < 4 && !right.is_dates() && !is_one_row
}

/// The stretches of several rows in which something lower is drawn before something higher.
fn interleaved_stretches(rows: &[Row], range: Range<usize>) -> Vec<Range<usize>> {
    let orders = |index: usize| rows[index].0.iter().map(|span| span.order);
    let mut earliest_below = vec![usize::MAX; range.len() + 1];
    for index in range.clone().rev() {
        let place = index - range.start;
        earliest_below[place] = orders(index).fold(earliest_below[place + 1], usize::min);
    }
    let (mut stretches, mut start, mut latest) = (Vec::new(), range.start, 0);
    for index in range.clone() {
        latest = orders(index).fold(latest, usize::max);
        if latest < earliest_below[index - range.start + 1] {
            stretches.extend(Some(start..index + 1).filter(|it| it.len() > 1));
            start = index + 1;
        }
    }
    stretches
}

/// The gutter with most text on both sides, among those whose own rows are interleaved.
fn best_gutter(rows: &[Row], range: Range<usize>) -> Option<Gutter> {
    gutters(rows, range)
        .flat_map(|Gutter { rows: range, x }| {
            interleaved_stretches(rows, range).into_iter().map(move |rows| Gutter { rows, x })
        })
        .filter(|gutter| are_columns(Side::both(&rows[gutter.rows.clone()], gutter.x)))
        .max_by_key(|gutter| gutter.weight(rows))
}

/// Every longest stretch of one page that is free of text just left of where some span starts.
fn gutters(rows: &[Row], range: Range<usize>) -> impl Iterator<Item = Gutter> {
    let spans = rows[range.clone()].iter().flat_map(|row| &row.0);
    let mut edges: Vec<_> = spans.map(|span| span.left - 0.5).collect();
    edges.sort_by(f64::total_cmp);
    edges.dedup_by(|a, b| *a - *b < 1.0);
    edges.into_iter().skip(1).flat_map(move |x| {
        let is_clear =
            move |row: &Row| row.0.iter().all(|it| it.left >= x || it.right < x - GUTTER_WIDTH);
        let mut start = range.start;
        let stretches = rows[range.clone()]
            .chunk_by(move |a, b| a.page() == b.page() && is_clear(a) && is_clear(b));
        stretches.filter_map(move |stretch| {
            start += stretch.len();
            (stretch.len() > 1).then(|| Gutter { rows: start - stretch.len()..start, x })
        })
    })
}

impl Gutter {
    /// The number of rows on the shorter side, then on both.
    fn weight(&self, rows: &[Row]) -> (usize, usize) {
        let [left, right] = Side::both(&rows[self.rows.clone()], self.x).map(|side| side.0.len());
        (left.min(right), left + right)
    }

    /// Takes in the rows where one column starts higher or ends lower than the other, and follows
    /// a sidebar over the next pages.
    fn extend(&mut self, rows: &[Row]) {
        let x = self.x;
        let [left, right] = Side::both(&rows[self.rows.clone()], x);
        let has_sections = left.has_heading() && right.has_heading();
        let is_sidebar = has_sections && is_uneven(&left, &right);
        let is_left_first = left.0[0][0].order < right.0[0][0].order;
        let is_clear = |row: &Row| row.0.iter().all(|span| span.left >= x || span.right < x);
        let is_only =
            |row: &Row, on_left| is_clear(row) && row.0.iter().all(|it| (it.left < x) == on_left);
        let page = rows[self.rows.start].page();
        let above = rows[..self.rows.start].iter().rev();
        self.rows.start -=
            above.take_while(|row| row.page() == page && is_only(row, is_left_first)).count();
        let below = rows[self.rows.end..].iter().take_while(|row| {
            if is_sidebar {
                is_clear(row)
            } else {
                row.page() == page && is_only(row, !is_left_first)
            }
        });
        self.rows.end += below.count();
    }
}

impl<'a> Side<'a> {
    fn both(rows: &'a [Row], x: f64) -> [Self; 2] {
        let halves = rows.iter().map(|row| row.0.split_at(row.0.partition_point(|it| it.left < x)));
        let (left, right): (Vec<_>, Vec<_>) = halves.unzip();
        [left, right].map(|side| Self(side.into_iter().filter(|it| !it.is_empty()).collect()))
    }

    fn spans(&self) -> impl Iterator<Item = &Span> {
        self.0.iter().copied().flatten()
    }

    fn extent(&self) -> Range<f64> {
        self.spans()
            .fold(f64::MAX..f64::MIN, |all, it| all.start.min(it.left)..all.end.max(it.right))
    }

    fn largest_size(&self) -> f64 {
        self.spans().fold(0.0, |size, span| span.size.max(size))
    }

    fn has_heading(&self) -> bool {
        self.0
            .iter()
            .any(|row| is_heading(row[0].text.trim_start_matches(|c: char| !c.is_alphanumeric())))
    }

    fn has_items(&self) -> bool {
        self.spans().any(|span| paragraphs::starts_item(&span.text))
    }

    /// Whether it is a few scattered rows, each of which belongs to the text beside it.
    fn is_labels(&self) -> bool {
        let is_close = |a: &&[Span], b: &&[Span]| {
            b[0].baseline - a[0].baseline < 2.6 * a[0].size.max(b[0].size)
        };
        let groups = self.0.chunk_by(is_close).count();
        let is_label =
            |row: &&&[Span]| is_heading(&row[0].text) || paragraphs::has_year(&row[0].text);
        let labels = self.0.iter().filter(is_label).count();
        groups > 1
            && (10 * labels >= 7 * self.0.len()
                || !self.has_heading() && self.0.len() <= 2 * groups)
    }

    /// Whether it is dates and places, as are set to the right of titles.
    fn is_dates(&self) -> bool {
        let dates =
            self.spans().filter(|it| it.text.len() < 32 && paragraphs::has_year(&it.text)).count();
        !self.has_heading() && 5 * dates >= 2 * self.0.len()
    }
}
