//! One mistake is shown once, by name, and under the requirement that it breaks.

use career_conformance::report::Standing;

use crate::{common::Folder, sloppy_driver::with};

#[test_support::test]
async fn a_kept_newline_is_one_cause_and_does_not_blame_the_network() {
    let cases =
        ["request/argv/analyze", "privacy/network/no-telemetry", "utf8/split/inside-an-escape"];
    let (ran, report) =
        Folder::new().run(&[&cases[..], &["--adapter", &with("keeps-newline")]].concat());
    for phrase in [
        "3 failed: The result has a final newline that does not belong to it.",
        r"}\n`",
        "staged  CAREER_CLI_PATH names the Core",
        "FRM-1  Success is",
        "stderr  [withheld",
        "  sent\n",
    ] {
        ran.expect(1, phrase);
    }
    assert_eq!(ran.text.matches("expected  ").count(), 1, "{}", ran.text);
    let broken = report.requirements.iter().filter(|it| it.standing == Standing::Broken);
    assert_eq!(Vec::from_iter(broken.map(|it| &it.id)), ["FRM-1"]);
    // Known failures match on the case's own requirement, as they always have.
    assert_eq!(report.cases[0].findings[0].requirement.as_deref(), Some("PRV-4"));
}
