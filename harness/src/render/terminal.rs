//! A run or a gate, for someone at a terminal: the causes of failure, the counts, and the verdict.

use std::{fmt, time::Duration};

use super::{
    coverage,
    explanation::{explain, rows},
    style::{self, BAD, BOLD, WARNING},
};
use crate::{
    model::{Cause, DisplayStatus, Overview, Report, SharedResult, Tone},
    text::{count, excerpt},
};

/// Causes get a full example, in order, while all of them together fit in this many lines. The
/// others get an example of one line.
const MAX_CAUSE_LINES: usize = 88;
/// How many of a cause's other cases are named.
const NAMED_CASES: usize = 2;

/// With `verbose`, every failure is explained, and not just one for each cause.
pub(crate) fn run(report: &Report, verbose: bool) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let overview = Overview::of_run(report);
        write!(f, "{}\n{}", causes(&overview, verbose), coverage::standings(&report.requirements))?;
        let took = Duration::from_millis(report.duration_ms).as_secs_f64();
        writeln!(f, "{} in {took:.1} s: {}", count(report.cases.len(), "case"), counts(&overview))?;
        write!(f, "{}", verdict_line(&overview))
    })
}

pub(crate) fn gate(overview: &Overview<'_>) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        writeln!(f, "{}", causes(overview, false))?;
        let machines = || overview.columns.iter().map(|column| column.key.machine());
        let width = machines().map(|machine| machine.len()).max().unwrap_or_default().min(60);
        for (column, machine) in overview.columns.iter().zip(machines()) {
            let tally = column.tally();
            let (tone, counts) = match column.reports.len() {
                0 => (Tone::Bad, "missing".to_owned()),
                1 => (tally.worst().tone(), tally.to_string()),
                shards => (tally.worst().tone(), format!("{tally} in {shards} shards")),
            };
            let (style, symbol, core) = (style::of(tone), tone.symbol(), column.key.core);
            writeln!(f, "{style}{symbol}{style:#} {machine:width$}  {core}  {counts}")?;
        }
        writeln!(f)?;
        for problem in &overview.problems {
            writeln!(f, "{BAD}problem{BAD:#}: {problem}")?;
        }
        write!(f, "{}", verdict_line(overview))
    })
}

fn causes(overview: &Overview<'_>, verbose: bool) -> String {
    let causes = overview.causes();
    let mut texts: Vec<_> = causes.iter().map(|cause| cause_in_brief(cause).to_string()).collect();
    let mut lines: usize = texts.iter().map(|text| text.lines().count()).sum();
    for (index, (cause, text)) in causes.iter().zip(&mut texts).enumerate() {
        let full = cause_in_full(overview, cause, verbose).to_string();
        lines += full.lines().count() - text.lines().count();
        if lines > MAX_CAUSE_LINES && index > 0 && !verbose {
            *text = format!("\nMore causes, which --verbose explains in full:\n{text}");
            break;
        }
        *text = full;
    }
    texts.concat()
}

fn heading(cause: &Cause<'_>) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let style = style::of(cause.example().status.tone());
        writeln!(f, "{style}{}{style:#}: {BOLD}{}{BOLD:#}", cause.tally(), cause.title)
    })
}

fn cause_in_brief(cause: &Cause<'_>) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let example = cause.example().result;
        write!(f, "{}", heading(cause))?;
        rows(f, "example", [format_args!("{}: {}", example.id, excerpt(&example.headline()))])
    })
}

fn cause_in_full(overview: &Overview<'_>, cause: &Cause<'_>, verbose: bool) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        write!(f, "\n{}", heading(cause))?;
        let (shown, others) =
            cause.failures.split_at(if verbose { cause.failures.len() } else { 1 });
        for failure in shown {
            write!(f, "\n{}", explain(failure.result, failure.status))?;
            rows(f, "on", (overview.columns.len() > 1).then(|| overview.places(failure)))?;
        }
        rows(f, "also", (!others.is_empty()).then(|| name_some(others)))
    })
}

fn name_some(failures: &[SharedResult<'_>]) -> String {
    let ids: Vec<_> = failures.iter().take(NAMED_CASES).map(|it| it.result.id.as_str()).collect();
    match failures.len() - ids.len() {
        0 => ids.join(", "),
        rest => format!("{} and {rest} more", ids.join(", ")),
    }
}

fn counts(overview: &Overview<'_>) -> String {
    use DisplayStatus::*;

    let tally = overview.tally();
    let passed = tally.number(Passed) + tally.number(PassedWithFinding);
    let failed = tally.number(Failed) + tally.number(FailedHardened);
    let mut text = format!("{passed} passed, {failed} failed");
    if let hardened @ 1.. = tally.number(FailedHardened) {
        text += &format!(" ({} required, {hardened} hardened)", failed - hardened);
    }
    let others = [
        (NotHardened, "not hardened (these count with --strict)"),
        (KnownFailure, "known to fail"),
        (Unsupported, "unsupported"),
        (NotApplicable, "not applicable"),
        (Error, "could not be run"),
    ];
    for (status, words) in others.into_iter().filter(|(status, _)| tally.number(*status) > 0) {
        text += &format!(", {} {words}", tally.number(status));
    }
    text
}

/// The last line of a run or a merge.
fn verdict_line(overview: &Overview<'_>) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let (tone, word) = overview.verdict.label();
        write!(f, "{0}{word}{0:#}: {1}", style::of(tone), overview.subject)?;
        if !overview.not_certified.is_empty() {
            write!(
                f,
                "; {WARNING}not certified{WARNING:#}: {}",
                overview.not_certified.join("; ")
            )?;
        }
        writeln!(f)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hundreds_of_failures_with_twenty_causes_fit_in_a_hundred_lines() {
        let stored = include_str!("../../tests/data/report-format-1.json");
        let mut report: Report = serde_json::from_str(stored).unwrap();
        let failure = report.cases[1].clone();
        report.cases = Vec::from_iter((0..600).map(|number| {
            let mut case = failure.clone();
            case.id = format!("many/{number}");
            case.findings[0].cause = Some(format!("Mistake {}.", number % 20));
            case
        }));
        let text = run(&report, false).to_string();
        assert!(text.lines().count() <= 100 && text.matches("Mistake ").count() == 20, "{text}");
    }
}
