//! A run's status, for someone at a terminal.

use std::{
    fmt::{self, Write as _},
    time::Duration,
};

use career_cases::RequirementId;

use super::style::{self, BOLD, DIM, WARNING};
use crate::{
    model::{CaseResult, DisplayStatus, Overview, Report, Status},
    text::count,
};

/// A timeline longer than this is shown from its end.
const TIMELINE_LINES: usize = 12;

/// [`explain`] without its colours.
pub(crate) fn explain_plainly(result: &CaseResult, status: DisplayStatus) -> String {
    anstream::adapter::strip_str(&explain(result, status).to_string()).to_string()
}

/// A case that went wrong, laid out like a compiler's error.
pub(crate) fn explain(result: &CaseResult, status: DisplayStatus) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let (style, label) = (style::of(status.tone()), status.label());
        writeln!(f, "{style}{label}{style:#}{BOLD}: {}{BOLD:#} ({})", result.id, result.level)?;
        let mut row = |name: &str, text: &str| writeln!(f, "  {DIM}{name:>8}{DIM:#}  {text}");
        result.why.iter().try_for_each(|why| row("why", why))?;
        result.note.iter().try_for_each(|note| row("cause", note))?;
        for (index, finding) in result.findings.iter().enumerate() {
            row("expected", &finding.expected)?;
            row("seen", &format!("{style}{}{style:#}", finding.seen))?;
            let repeats = result
                .findings
                .get(index + 1)
                .is_some_and(|next| next.requirement == finding.requirement);
            if let Some(id) =
                finding.requirement.as_deref().and_then(RequirementId::find).filter(|_| !repeats)
            {
                row(&id.get().id, &id.get().text)?;
            }
        }
        let moments = &result.timeline[result.timeline.len().saturating_sub(TIMELINE_LINES)..];
        for (index, moment) in moments.iter().enumerate() {
            let line =
                format!("{DIM}{:>5} ms  {} {}{DIM:#}", moment.at_ms, moment.who, moment.what);
            row(if index == 0 { "timeline" } else { "" }, &line)?;
        }
        result.repeat.iter().try_for_each(|command| row("repeat", command))
    })
}

/// Every failure, the counts, and last the verdict.
pub(crate) fn summary(report: &Report) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let mut wrong: Vec<_> = report
            .cases
            .iter()
            .filter(|it| it.repeat.is_some() || !it.findings.is_empty())
            .filter(|it| it.status != Status::KnownFailure)
            .collect();
        // What decides the verdict goes nearest to it.
        wrong.sort_by_key(|case| case.fails_the_run(report.strict));
        wrong.iter().try_for_each(|case| {
            write!(f, "\n{}", explain(case, DisplayStatus::of(case, report.strict)))
        })?;

        let of = |status| report.with_status(status).count();
        let counted = report
            .with_status(Status::Failed)
            .filter(|case| case.fails_the_run(report.strict))
            .count();
        let mut counts = format!("{} passed, {counted} failed", of(Status::Passed));
        let others = [
            (of(Status::Failed) - counted, "not hardened (these count with --strict)"),
            (of(Status::KnownFailure), "known to fail"),
            (of(Status::Unsupported), "unsupported"),
            (of(Status::NotApplicable), "not applicable"),
            (of(Status::Error), "could not be run"),
        ];
        others
            .iter()
            .filter(|(number, _)| *number > 0)
            .try_for_each(|(number, what)| write!(counts, ", {number} {what}"))?;
        let took = Duration::from_millis(report.duration_ms).as_secs_f64();
        write!(f, "\n{}", super::coverage::standings(&report.requirements))?;
        writeln!(f, "{} in {took:.1} s: {counts}", count(report.cases.len(), "case"))?;
        write!(f, "{}", verdict_line(&Overview::of_run(report)))
    })
}

/// The last line of a run or a merge.
pub(crate) fn verdict_line(overview: &Overview<'_>) -> impl fmt::Display {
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
