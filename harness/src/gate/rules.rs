//! What must be true of each report, and of all of them alike.

use super::{Problem, Rule, matrix::Filed};
use crate::{
    model::{CoreKind, Execution, Place, Report, Status, Verdict},
    text::{count, excerpt},
};

/// What is wrong with one report by itself.
pub(super) fn of_one(Filed { name, report }: &Filed) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut broke = |rule: Rule, how: String| problems.push(rule.broken(format!("{name}: {how}")));

    let failures = report.cases.iter().filter(|case| case.fails_the_run(report.strict)).count();
    if failures > 0 {
        broke(
            Rule::Failure,
            format!("{} failed on {}", count(failures, "case"), Place::of(report)),
        );
    } else if report.verdict == Verdict::Fail {
        broke(Rule::Failure, "its verdict is fail".to_owned());
    }
    if report.execution != Execution::Native {
        let (build, manner) = (&report.build, report.manner());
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
pub(super) fn mixtures(filed: &[Filed]) -> Vec<Problem> {
    let all = || filed.iter();
    let mut problems = vec![
        mixture("releases", all(), |it| {
            format!("{} for {}", it.release, it.release_targets.join(" "))
        }),
        mixture("suites", all(), |it| format!("{} of harness {}", it.suite, it.harness)),
        mixture("adapters", all(), |it| format!("{} {}", it.adapter.name, it.adapter.version)),
        mixture("levels", all(), |it| format!("{} cases", it.levels())),
    ];
    // Which cases are selected by default depends on the Core. A filter is a problem of its own.
    for core in [CoreKind::Fake, CoreKind::Real] {
        let alike = all().filter(|it| it.report.core.kind == core && it.report.filters.is_empty());
        problems.push(mixture("selections", alike, |it| {
            format!("{}, digest {}", it.scope, it.scope.digest)
        }));
    }
    problems.into_iter().flatten().collect()
}

fn mixture<'r>(
    things: &str,
    filed: impl Iterator<Item = &'r Filed>,
    describe: impl Fn(&Report) -> String,
) -> Option<Problem> {
    let mut described = filed.map(|it| (&it.name, describe(&it.report)));
    let (first, usual) = described.next()?;
    let (other, odd) = described.find(|(_, it)| *it != usual)?;
    Some(Rule::Mixed.broken(format!("mixed {things}: {first} has {usual}, but {other} has {odd}")))
}
