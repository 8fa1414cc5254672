//! JUnit XML, with a suite for each column. A test fails only if it fails the run.

use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::explanation::explain_plainly;
use crate::model::{CaseResult, Column, DisplayStatus, Overview, Verdict};

pub(crate) fn render(overview: &Overview<'_>) -> Result<String> {
    let mut report = Report::new(&overview.subject);
    if !overview.problems.is_empty() {
        report.add_test_suite(gate_suite(&overview.problems));
    }
    let columns = overview.columns.iter().filter(|column| !column.reports.is_empty());
    report.add_test_suites(columns.map(|column| suite(overview, column)));
    Ok(report.to_string()?)
}

/// A missing target has no case to fail, and yet whoever reads only this file must see a failure.
fn gate_suite(problems: &[String]) -> TestSuite {
    let mut suite = TestSuite::new("gate");
    for problem in problems {
        let mut test = TestCase::new(problem, TestCaseStatus::non_success(NonSuccessKind::Failure));
        test.set_classname("gate").status.set_message(problem);
        suite.add_test_case(test);
    }
    suite
}

fn suite(overview: &Overview<'_>, column: &Column<'_>) -> TestSuite {
    let verdict = if overview.verdict == Verdict::Pass { "pass" } else { "fail" };
    // Readers merge tests by class and name, so each column needs a class of its own.
    let class = format!("{}.{}", column.key.machine(), column.key.core);
    let mut suite = TestSuite::new(column.key.to_string());
    suite
        .set_time(column.reports.iter().map(|it| Duration::from_millis(it.duration_ms)).sum())
        .add_property(("verdict", verdict))
        .add_properties(overview.not_certified.iter().map(|gap| ("not-certified", gap.as_str())))
        .add_test_cases(column.results().map(|(case, status)| test(case, status, &class)));
    suite
}

fn test(case: &CaseResult, status: DisplayStatus, class: &str) -> TestCase {
    let explanation = || explain_plainly(case, status);
    let mut test = TestCase::new(&case.id, TestCaseStatus::success());
    test.set_classname(class).set_time(Duration::from_millis(case.duration_ms));
    let kind = match status {
        DisplayStatus::Failed | DisplayStatus::FailedHardened => Some(NonSuccessKind::Failure),
        DisplayStatus::Error => Some(NonSuccessKind::Error),
        _ => None,
    };
    if let Some(kind) = kind {
        test.status = TestCaseStatus::non_success(kind);
        test.status.set_message(case.headline()).set_description(explanation());
        return test;
    }
    if !status.is_pass() {
        test.status = TestCaseStatus::skipped();
        test.status.set_message(format!("{}: {}", status.label(), case.headline()));
    }
    if !case.findings.is_empty() {
        test.set_system_out(explanation());
    }
    test
}
