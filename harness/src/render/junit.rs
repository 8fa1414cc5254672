//! JUnit XML, with a suite for each column. A test fails only if it fails the run.

use maud::{Markup, PreEscaped, html};

use super::terminal;
use crate::model::{CaseResult, Column, DisplayStatus, Overview, Verdict};

/// What JUnit makes of an outcome.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Success,
    Skipped,
    Failure,
    Error,
}

pub(crate) fn render(overview: &Overview<'_>) -> String {
    let kinds: Vec<_> = overview.columns.iter().flat_map(kinds).collect();
    let gate = overview.problems.len();
    let verdict = if overview.verdict == Verdict::Pass { "pass" } else { "fail" };
    let document = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name=(overview.subject) tests=(kinds.len() + gate)
            failures=(number(&kinds, Kind::Failure) + gate) errors=(number(&kinds, Kind::Error)) {
            "\n"
            @if gate > 0 { (gate_suite(&overview.problems)) "\n" }
            @for column in overview.columns.iter().filter(|it| !it.reports.is_empty()) {
                (suite(column, verdict, &overview.gaps)) "\n"
            }
        }
        "\n"
    };
    document.into_string()
}

/// A missing target has no case to fail, and yet whoever reads only this file must see a failure.
fn gate_suite(problems: &[String]) -> Markup {
    html! {
        testsuite name="gate" tests=(problems.len()) failures=(problems.len()) errors="0" skipped="0" {
            "\n"
            @for problem in problems {
                "  " testcase classname="gate" name=(problem) { failure message=(problem) {} } "\n"
            }
        }
    }
}

fn suite(column: &Column<'_>, verdict: &str, gaps: &[String]) -> Markup {
    let kinds: Vec<_> = kinds(column).collect();
    let took = column.reports.iter().map(|report| report.duration_ms as f64).sum();
    // Readers merge tests by class and name, so each column needs a class of its own.
    let class = format!("{}.{}", column.place.machine(), column.place.core);
    html! {
        testsuite name=(column.place) tests=(kinds.len()) failures=(number(&kinds, Kind::Failure))
            errors=(number(&kinds, Kind::Error)) skipped=(number(&kinds, Kind::Skipped)) time=(seconds(took)) {
            "\n  "
            properties {
                property name="verdict" value=(verdict) {}
                @for gap in gaps { property name="not-certified" value=(gap) {} }
            }
            "\n"
            @for report in &column.reports {
                @for case in &report.cases { "  " (test(case, report.strict, &class)) "\n" }
            }
        }
    }
}

fn test(case: &CaseResult, strict: bool, class: &str) -> Markup {
    let outcome = DisplayStatus::of(case, strict);
    let (message, story) = (|| case.gist(), || terminal::explain_plainly(case, strict));
    html! {
        testcase classname=(class) name=(case.id) time=(seconds(case.duration_ms as f64)) {
            @match Kind::of(outcome) {
                Kind::Failure => failure message=(message()) { (story()) },
                Kind::Error => error message=(message()) { (story()) },
                kind => {
                    @if kind == Kind::Skipped { skipped message={ (outcome.label()) ": " (message()) } {} }
                    @if !case.findings.is_empty() { system-out { (story()) } }
                }
            }
        }
    }
}

impl Kind {
    fn of(outcome: DisplayStatus) -> Self {
        match outcome {
            DisplayStatus::Passed | DisplayStatus::PassedBut => Self::Success,
            DisplayStatus::Failed => Self::Failure,
            DisplayStatus::Error => Self::Error,
            _ => Self::Skipped,
        }
    }
}

fn kinds(column: &Column<'_>) -> impl Iterator<Item = Kind> {
    column.results().map(|(_, outcome)| Kind::of(outcome))
}

fn number(kinds: &[Kind], wanted: Kind) -> usize {
    kinds.iter().filter(|kind| **kind == wanted).count()
}

fn seconds(milliseconds: f64) -> String {
    format!("{:.3}", milliseconds / 1000.0)
}
