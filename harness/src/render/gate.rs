//! The gate for someone reading a log: failures, a line for each column, problems, the verdict.

use std::fmt;

use crate::{
    model::{Overview, Tone},
    render::{
        style,
        terminal::{explain, verdict_line},
    },
    text::count,
};

/// Each run's own log has told them all already.
const EXPLAINED: usize = 10;

pub(crate) fn summary(overview: &Overview<'_>) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let (bad, dim) = (style::of(Tone::Bad), style::of(Tone::Neutral));
        let failures = overview.failures();
        for shared in failures.iter().take(EXPLAINED) {
            write!(f, "{}", explain(shared.result, shared.status))?;
            writeln!(f, "  {dim}{:>8}{dim:#}  {}\n", "on", overview.places(shared))?;
        }
        if let rest @ 1.. = failures.len().saturating_sub(EXPLAINED) {
            writeln!(f, "and {}; --html shows them all\n", count(rest, "other failure"))?;
        }

        let machines = || overview.columns.iter().map(|column| column.key.machine());
        let width = machines().map(|machine| machine.len()).max().unwrap_or_default().min(60);
        for (column, machine) in overview.columns.iter().zip(machines()) {
            let tally = column.tally();
            let (tone, counts) = match column.reports.len() {
                0 => (Tone::Bad, "missing".to_owned()),
                1 => (tally.tone(), tally.to_string()),
                shards => (tally.tone(), format!("{tally} in {shards} shards")),
            };
            let (style, glyph, core) = (style::of(tone), tone.glyph(), column.key.core);
            writeln!(f, "{style}{glyph}{style:#} {machine:width$}  {core}  {counts}")?;
        }
        writeln!(f)?;
        for problem in &overview.problems {
            writeln!(f, "{bad}problem{bad:#}: {problem}")?;
        }
        write!(f, "{}", verdict_line(overview))
    })
}
