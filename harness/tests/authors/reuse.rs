//! A driver that can restart is started less often, and gets the same statuses.

use std::fs;

use career_conformance::report::Status;

use crate::{common::Folder, sloppy_driver::with};

/// Cases that the sloppy driver passes when it has no flaw.
const PLAIN: [&str; 3] = [
    "request/argv/analyze",
    "utf8/split/inside-an-escape",
    "utf8/split/mark-at-the-start-of-a-read",
];

/// The statuses of a run with one worker, and how many drivers it started after its handshake.
fn run(flaw: &str, arguments: &[&str]) -> (Vec<Status>, usize) {
    let (folder, driver) = (Folder::new(), with(&format!("restarts-{flaw}")));
    let (_, report) = folder.run(&[&["--jobs=1", "--adapter", &driver], arguments].concat());
    let files = fs::read_dir(folder.path("")).unwrap().flatten();
    let drivers = files.filter(|it| it.file_name().to_string_lossy().starts_with("driver-"));
    (report.cases.iter().map(|case| case.status).collect(), drivers.count() - 1)
}

#[test_support::test]
async fn one_process_serves_many_cases_but_none_about_leaks() {
    assert_eq!(run("none", &PLAIN), (vec![Status::Passed; 3], 1));
    assert_eq!(run("none", &[&PLAIN[..], &["--no-reuse"]].concat()).1, 3);
    assert_eq!(run("none", &[&PLAIN[..], &["privacy/network/no-telemetry"]].concat()).1, 2);
}

#[test_support::test]
async fn a_failure_in_a_used_driver_counts_only_if_a_new_one_shows_it() {
    assert_eq!(run("second-call-keeps-newline", &PLAIN).0, [Status::Passed; 3]);
    // The first case has a new driver anyway, and each of the others is confirmed in one more.
    assert_eq!(run("keeps-newline", &PLAIN), (vec![Status::Failed; 3], 3));
}

#[test_support::test]
async fn a_known_failure_needs_no_new_driver() {
    let folder = Folder::new();
    let file = folder.path("known.toml").to_string_lossy().into_owned();
    run("keeps-newline", &[&PLAIN[..], &["--write-known-failures", &file]].concat());
    let excused = run("keeps-newline", &[&PLAIN[..], &["--known-failures", &file]].concat());
    assert_eq!(excused, (vec![Status::KnownFailure; 3], 1));
}

#[test_support::test]
async fn a_document_in_the_log_of_a_reused_driver_is_found_in_each_case() {
    assert_eq!(run("document-in-log", &PLAIN[..2]).0, [Status::Failed; 2]);
}
