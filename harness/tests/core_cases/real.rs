//! The makers' own binary and native package.

use std::{env, path::PathBuf, process::Command};

use career_conformance::report::Status;
use career_matrix::Release;

use crate::support::{Ran, run};

pub(crate) fn core() -> PathBuf {
    env::var_os("CAREER_REAL_CORE").expect("CAREER_REAL_CORE").into()
}

pub(crate) fn release() -> Release {
    let version = Command::new(core()).arg("--version").output().unwrap().stdout;
    Release::select(String::from_utf8(version).unwrap().trim().trim_start_matches("career "))
        .unwrap()
}

#[test]
#[ignore = "needs the real Core"]
fn the_binary_passes_every_core_case_but_its_known_defects() {
    let ran = Ran::of(&mut run(core(), &["core/"]));
    assert!(ran.passes().with(Status::Passed).count() >= 200);
    assert_eq!(ran.with(Status::NotApplicable).count(), 0);
}

#[test]
#[ignore = "needs the real Core"]
fn the_native_package_passes_every_case_that_needs_no_launcher() {
    let ran = Ran::of(&mut run(core().parent().unwrap(), &["package/"]));
    let mut skipped = ran.passes().with(Status::NotApplicable);
    assert!(skipped.all(|case| case.note.as_deref() == Some("this install has no launcher")));
}
