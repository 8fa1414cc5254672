//! What must be true of each report, and of all of them alike.

use super::problem::{Problem, Rule};
use crate::{
    model::{ColumnKey, CoreKind, Execution, Report, Status, Verdict},
    text::{count, excerpt},
};

/// A report, and the name of its file for messages.
pub(super) struct NamedReport {
    pub(super) name: String,
    pub(super) report: Report,
}

/// What is wrong with one report by itself.
pub(super) fn of_one(NamedReport { name, report }: &NamedReport) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut broke = |rule: Rule, how: String| problems.push(rule.broken(format!("{name}: {how}")));

    let failures = report.cases.iter().filter(|case| case.fails_the_run(report.strict)).count();
    if failures > 0 {
        broke(
            Rule::Failure,
            format!("{} failed on {}", count(failures, "case"), ColumnKey::of(report)),
        );
    } else if report.verdict == Verdict::Fail {
        broke(Rule::Failure, "its verdict is fail".to_owned());
    }
    if report.execution != Execution::Native {
        let (build, manner) = (&report.build, report.describe_execution());
        broke(
            Rule::NotNative,
            format!("not native, since {build} ran {manner} on {}", report.target),
        );
    }
    let unsupported = report.with_status(Status::Unsupported).count();
    if unsupported > 0 {
        broke(
            Rule::Unsupported,
            format!("{} unsupported by the adapter", count(unsupported, "case")),
        );
    }
    if !report.filters.is_empty() {
        broke(
            Rule::Filtered,
            format!("the run was filtered to {}", excerpt(&report.filters.join(", "))),
        );
    } else if !report.complete && report.partition.is_none() && unsupported == 0 {
        broke(Rule::Filtered, "the run was not complete".to_owned());
    }
    problems
}

/// Each way in which the reports are not of the same thing.
pub(super) fn mismatches(reports: &[NamedReport]) -> Vec<Problem> {
    let all = || reports.iter();
    let mut problems = vec![
        mismatch("releases", all(), |it| {
            format!("{} for {}", it.release, it.release_targets.join(" "))
        }),
        mismatch("suites", all(), |it| format!("{} of harness {}", it.suite, it.harness)),
        mismatch("adapters", all(), |it| format!("{} {}", it.adapter.name, it.adapter.version)),
        mismatch("levels", all(), |it| format!("{} cases", it.levels())),
    ];
    // Which cases are selected by default depends on the Core. A filter is a problem of its own.
    for core in [CoreKind::Fake, CoreKind::Real] {
        let alike = all().filter(|it| it.report.core.kind == core && it.report.filters.is_empty());
        problems.push(mismatch("selections", alike, |it| {
            format!("{}, digest {}", it.scope, it.scope.digest)
        }));
    }
    problems.into_iter().flatten().collect()
}

fn mismatch<'r>(
    things: &str,
    reports: impl Iterator<Item = &'r NamedReport>,
    describe: impl Fn(&Report) -> String,
) -> Option<Problem> {
    let mut described = reports.map(|it| (&it.name, describe(&it.report)));
    let (first, first_value) = described.next()?;
    let (other, other_value) = described.find(|(_, it)| *it != first_value)?;
    Some(Rule::Mixed.broken(format!(
        "mixed {things}: {first} has {first_value}, but {other} has {other_value}"
    )))
}
