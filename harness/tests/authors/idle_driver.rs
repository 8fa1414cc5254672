//! A driver that does nothing passes no case, even if it guesses the right answer.

use std::collections::BTreeMap;

use career_cases::{Body, Suite};
use career_conformance::report::Status;

use crate::{common::Folder, driver};

#[test_support::test]
async fn an_empty_result_passes_no_case() {
    assert_none_passes(&driver::always(&driver::result()), &[]);
}

/// Each code meets only the cases that accept it, since any other fails on its answer alone.
#[test_support::test]
async fn no_fixed_error_passes_a_case() {
    let suite = Suite::built_in().unwrap();
    let mut accepting = BTreeMap::<String, Vec<&str>>::new();
    for case in suite.cases() {
        let Body::Adapter(body) = &case.body else { continue };
        for code in &body.expect.error.0 {
            accepting.entry(code.to_string()).or_default().push(&case.id);
        }
    }
    assert!(!accepting.is_empty());
    for (code, cases) in accepting {
        assert_none_passes(&driver::always(&driver::error(&code)), &cases);
    }
}

#[test_support::test]
async fn the_verdict_names_missing_features() {
    let plain = driver::saying(&driver::hello(&[]).to_string(), &driver::result().to_string());
    let folder = Folder::new();
    let run = ["acquisition/pins/", "--adapter", &plain];
    let ran = folder.harness(&[&["run"], &run[..]].concat());
    ran.expect(2, "there is no verdict").expect(2, "the adapter lacks acquisition");

    let (ran, report) = folder.run(&[&run[..], &["request/argv/analyze"]].concat());
    ran.expect(1, "; acquisition (");
    assert!(!report.complete);
}

fn assert_none_passes(driver: &str, filters: &[&str]) {
    let (_, report) = Folder::new().run(&[&["--slow", "--adapter", driver], filters].concat());
    let spared = report
        .cases
        .iter()
        .filter(|it| !matches!(it.status, Status::Failed | Status::NotApplicable));
    assert_eq!(spared.map(|case| &case.id).collect::<Vec<_>>(), [""; 0]);
}
