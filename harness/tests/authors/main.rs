//! The harness as the author of an adapter meets it. This executable is also their [`driver`].

mod causes;
#[path = "../common/mod.rs"]
mod common;
mod driver;
mod export;
mod idle_driver;
mod known_failures;
mod protocol;
mod reuse;
mod sequences;
mod sloppy_driver;
mod stage;
mod trouble;

use std::process::ExitCode;

use career_conformance::report::Report;

use crate::common::{Folder, Ran};

fn main() -> ExitCode {
    driver::serve_if_asked();
    sloppy_driver::serve_if_asked();
    test_support::run_tests()
}

impl Folder {
    /// `run`, which must get as far as a report.
    fn run(&self, arguments: &[&str]) -> (Ran, Report) {
        let ran = self.harness(&[&["run", "--json", "report.json"], arguments].concat());
        assert!(ran.exit < 2, "{}", ran.text);
        (ran, serde_json::from_str(&self.read("report.json")).unwrap())
    }
}
