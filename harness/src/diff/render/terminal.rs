//! A diff as lines for a terminal.

use std::fmt;

use super::{Section, opening_lines, sections, totals, verdict};
use crate::{
    diff::Diff,
    render::style::{self, BOLD, DIM},
};

/// The most rows of one section. A change to a score shows in many places.
const MAX_ROWS: usize = 40;

pub(crate) fn terminal(diff: &Diff) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        writeln!(f, "Comparing {BOLD}{}{BOLD:#} with {BOLD}{}{BOLD:#}", diff.old, diff.new)?;
        opening_lines(diff).try_for_each(|line| writeln!(f, "{line}"))?;
        sections(diff).iter().try_for_each(|section| write_section(f, section))?;
        let (tone, word) = verdict(diff);
        writeln!(f, "\n{style}{word}{style:#}: {}", totals(diff), style = style::of(tone))
    })
}

fn write_section(f: &mut fmt::Formatter<'_>, section: &Section) -> fmt::Result {
    writeln!(f, "\n{style}{}{style:#}", section.title, style = style::of(section.tone))?;
    let rows = &section.rows[..section.rows.len().min(MAX_ROWS)];
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            let width = width(column).filter(|_| column + 1 < row.len()).unwrap_or_default();
            write!(f, "  {cell:<width$}")?;
        }
        writeln!(f)?;
    }
    match section.rows.len() - rows.len() {
        0 => Ok(()),
        more => writeln!(f, "  {DIM}and {more} more, which --html and --json list{DIM:#}"),
    }
}
