//! Finds page numbers and running headers and footers, which would land in the middle of a section.

use super::{glyphs::Layer, spans::Row};
use crate::library::extract::lines::{has_email, is_heading, page_number};

/// A running header or footer is within this share of the page's height from its edge.
const MARGIN_SHARE: f64 = 0.14;
/// A browser prints the date and the file's address within this many points of the edge.
const BROWSER_MARGIN: f64 = 28.0;

/// A row at the top or the bottom of a page.
struct Candidate {
    index: usize,
    page: usize,
    /// This is measured from the top of the row's page.
    baseline: f64,
    is_at_edge: bool,
    text: String,
}

/// Keeps such a row once, at the top, if it is the only one with the name or an email address.
pub(super) fn remove_running_text(rows: &mut Vec<Row>, pages: &[Layer]) {
    let candidates = candidates(rows, pages);
    let is_repeated = |row: &Candidate| {
        candidates.iter().any(|other| {
            other.page != row.page
                && (other.baseline - row.baseline).abs() < 2.0
                && without_small_numbers(&other.text).eq(without_small_numbers(&row.text))
        })
    };
    let first_page = rows.iter().take_while(|row| row.page() == 0).flat_map(|row| &row.0);
    let name =
        first_page.max_by(|a, b| a.size.total_cmp(&b.size).then(b.baseline.total_cmp(&a.baseline)));
    let name = name.map(|span| span.text.to_lowercase()).filter(|name| name.contains(' '));
    let repeats_name = |row: &Candidate| {
        row.page > 0
            && name.as_ref().is_some_and(|name| {
                row.text.to_lowercase().starts_with(name) && row.text.len() < name.len() + 60
            })
    };
    let is_running = |row: &&Candidate| {
        row.is_at_edge || is_numbered(&rows[row.index]) || is_repeated(row) || repeats_name(row)
    };
    let running: Vec<_> = candidates.iter().filter(is_running).map(|row| row.index).collect();
    let mut removed = Vec::new();
    for &index in running.iter().rev() {
        removed.push(rows.remove(index));
    }
    let largest = rows.iter().fold(0.0, |size, row| row.size().max(size));
    let mut needs_email = !rows.iter().any(|row| has_email(&row.text()));
    for row in removed.into_iter().rev() {
        let is_name = row.page() == 0 && row.size() >= largest && !is_numbered(&row);
        if is_name || has_email(&row.text()) && std::mem::take(&mut needs_email) {
            let place = rows.partition_point(|other| other.baseline() < row.baseline());
            rows.insert(place.min(1), row);
        }
    }
}

/// The two outermost rows at each end of each page, if they are in its margins. In order.
fn candidates(rows: &[Row], pages: &[Layer]) -> Vec<Candidate> {
    let mut sizes: Vec<_> = rows.iter().map(Row::size).collect();
    sizes.sort_by(f64::total_cmp);
    let (mut candidates, mut start) = (Vec::new(), 0);
    for of_page in rows.chunk_by(|a, b| a.page() == b.page()) {
        let page = of_page[0].page();
        let top: f64 = pages[..page].iter().map(|layer| layer.page.height()).sum();
        let height = pages[page].page.height();
        for (place, row) in of_page.iter().enumerate() {
            let baseline = row.baseline() - top;
            let is_top = 2 * place < of_page.len() && baseline < height / 2.0;
            let (distance, rank) = if is_top {
                (baseline, place)
            } else {
                (height - baseline, of_page.len() - 1 - place)
            };
            // The body's own first and last rows have the next one close by.
            let inner =
                |steps| of_page.get(if is_top { place + steps } else { place.wrapping_sub(steps) });
            let is_apart = |steps| {
                let gap = |next: &Row| {
                    (next.baseline() - row.baseline()).abs() / row.size().min(next.size())
                };
                inner(steps).is_some_and(|next| gap(next) > 0.4 + 1.3 * steps as f64)
            };
            // TeX puts a page's number just below the text, wherever that ends.
            let is_in_margin = distance < MARGIN_SHARE * height || rank == 0 && is_numbered(row);
            if rank < 2
                && is_in_margin
                && !is_heading(&row.text())
                && (is_apart(1) || rank == 0 && is_apart(2))
            {
                let is_small = row.size() < 8.1 && row.size() < sizes[sizes.len() / 2];
                let is_at_edge = distance < BROWSER_MARGIN && is_small;
                candidates.push(Candidate {
                    index: start + place,
                    page,
                    baseline,
                    is_at_edge,
                    text: row.text(),
                });
            }
        }
        start += of_page.len();
    }
    candidates
}

/// Whether the row, or its last span, gives the number of its own page.
fn is_numbered(row: &Row) -> bool {
    let is_own = |text: &str| page_number(text).map(usize::from) == Some(row.page() + 1);
    is_own(&row.text()) || row.0.last().is_some_and(|span| is_own(&span.text))
}

/// The words of a row, without those that may be its page's number.
fn without_small_numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.parse::<u8>().is_err())
}
