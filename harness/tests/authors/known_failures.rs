use career_conformance::report::{Standing, Status};
use career_matrix::Target;

use crate::{
    common::{Folder, assert_valid},
    driver,
};

const CASE: &str = "request/argv/analyze";
const OTHER_CASE: &str = "request/argv/job-match";
const FILE: &str = "known.toml";
const EXCUSING: [&str; 2] = ["--known-failures", FILE];
const WRITING: [&str; 2] = ["--write-known-failures", FILE];

/// The arguments that run [`CASE`] on a driver which always fails with `code`.
fn failing(code: &str) -> [String; 3] {
    [CASE.into(), "--adapter".into(), driver::always(&driver::error(code))]
}

fn with<'a>(run: &'a [String], option: [&'a str; 2]) -> Vec<&'a str> {
    run.iter().map(String::as_str).chain(option).collect()
}

/// A folder whose file says that [`CASE`] gives `timeout`, with the host's target and another.
fn recorded() -> (Folder, String, &'static str) {
    let folder = Folder::new();
    let here = folder.run(&with(&failing("timeout"), WRITING)).1.target;
    let elsewhere = Target::all().iter().find(|target| target.key != here).unwrap();
    (folder, here, &elsewhere.key)
}

fn edit(folder: &Folder, old: &str, new: &str) {
    folder.write(FILE, folder.read(FILE).replacen(old, new, 1));
}

#[test_support::test]
async fn a_written_file_excuses_its_failures() {
    let (folder, ..) = recorded();
    let written = folder.read(FILE);
    assert!(
        written.contains(r#"{ check = "answer", requirement = "REQ-1", code = "timeout" }"#),
        "{written}"
    );
    folder.harness(&["export", "out"]).expect(0, "");
    let schema = jsonschema::validator_for(&folder.json("out/known-failures.schema.json")).unwrap();
    assert_valid(&schema, FILE, &toml::from_str(&written).unwrap());

    for text in [written.clone(), format!("\u{feff}{}", written.replace('\n', "\r\n"))] {
        folder.write(FILE, &text);
        let (ran, report) = folder.run(&with(&failing("timeout"), EXCUSING));
        ran.expect(0, "1 known to fail");
        assert_eq!(report.cases[0].status, Status::KnownFailure);
    }
}

#[test_support::test]
async fn a_stale_entry_fails_the_run() {
    let (folder, ..) = recorded();
    let (ran, report) = folder.run(&with(&[CASE.into()], EXCUSING));
    ran.expect(1, "the case passes now");
    ran.expect(1, "the known failure at known.toml:3");
    assert!(report.requirements.iter().all(|it| it.standing == Standing::PartlyTested));
}

#[test_support::test]
async fn only_the_recorded_failure_is_excused_however_often_it_repeats() {
    let (folder, ..) = recorded();
    folder.run(&with(&failing("cancelled"), EXCUSING)).0.expect(1, "another failure: ");

    let crashing = [CASE.into(), "--adapter".into(), crate::sloppy_driver::with("crashes")];
    folder.run(&with(&crashing, WRITING));
    let repeated = [with(&crashing, EXCUSING), vec!["--repeat=12"]].concat();
    folder.run(&repeated).0.expect(0, "1 known to fail");
}

#[test_support::test]
async fn only_an_entry_for_no_case_is_unmatched() {
    let (folder, ..) = recorded();
    let elsewhere = [OTHER_CASE.into()];
    folder.run(&with(&elsewhere, EXCUSING)).0.expect(0, "1 passed, 0 failed");
    for shard in ["1/2", "2/2"] {
        let sharded = ["request/argv/".into(), "--partition".into(), shard.into()];
        assert!(!folder.run(&with(&sharded, EXCUSING)).0.text.contains("there is no case"));
    }
    edit(&folder, CASE, "request/argv/gone");
    folder.run(&with(&elsewhere, EXCUSING)).0.expect(1, "there is no case request/argv/gone");
}

#[test_support::test]
async fn an_entry_holds_only_on_its_targets() {
    let (folder, here, elsewhere) = recorded();
    edit(&folder, "reason", &format!("targets = [{elsewhere:?}]\nreason"));
    folder.run(&with(&failing("timeout"), EXCUSING)).0.expect(1, "0 passed, 1 failed");
    folder.run(&with(&[CASE.into()], EXCUSING)).0.expect(0, "1 passed");
    edit(&folder, "targets = [", &format!("targets = [{here:?}, "));
    folder.run(&with(&failing("timeout"), EXCUSING)).0.expect(0, "1 known to fail");
}

#[test_support::test]
async fn writing_keeps_what_the_run_does_not_contradict() {
    let (folder, here, elsewhere) = recorded();
    edit(&folder, "reason = \"", "# Ask Ada.\nreason = \"Mine. ");
    let mine = folder.read(FILE);
    folder.run(&with(&[OTHER_CASE.into()], WRITING));
    assert_eq!(folder.read(FILE), mine);
    folder.run(&with(&failing("cancelled"), WRITING));
    assert_eq!(folder.read(FILE), mine.replace("timeout", "cancelled"));
    folder.run(&with(&[CASE.into()], WRITING));
    assert_eq!(folder.read(FILE), "format = 1\n");

    // This run has no `--cases`, so it does not know the user's own.
    let own = mine.replace(CASE, "mine/own-case");
    folder.write(FILE, &own);
    folder.run(&with(&[CASE.into()], WRITING));
    assert_eq!(folder.read(FILE), own);

    let on = |targets: &str| mine.replace("reason", &format!("targets = [{targets}]\nreason"));
    folder.write(FILE, on(&format!("{here:?}, {elsewhere:?}")));
    folder.run(&with(&failing("cancelled"), WRITING));
    let split = folder.read(FILE);
    assert!(split.starts_with(&on(&format!("{elsewhere:?}"))), "{split}");
    folder.run(&with(&failing("cancelled"), EXCUSING)).0.expect(0, "1 known to fail");
}

#[test_support::test]
async fn a_comment_goes_only_with_its_own_entry() {
    let (folder, ..) = recorded();
    edit(&folder, "[[failure]]", "# Section.\n \t\n# Own.\n[[failure]]");
    let remarked = format!("{} # Why?\n", folder.read(FILE).trim_end());
    folder.write(FILE, &remarked);
    folder.run(&with(&failing("cancelled"), WRITING));
    assert_eq!(folder.read(FILE), remarked.replace("timeout", "cancelled"));

    let next = remarked[remarked.find("[[failure]]").unwrap()..].replace(CASE, OTHER_CASE);
    folder.write(FILE, format!("{remarked}\n{next}"));
    folder.run(&with(&[CASE.into()], WRITING));
    assert_eq!(folder.read(FILE), format!("format = 1\n\n# Section.\n\n{next}"));
    folder.run(&with(&[OTHER_CASE.into()], WRITING));
    assert_eq!(folder.read(FILE), "format = 1\n\n# Section.\n");
}

/// It is what a run writes on a host that is none of the targets.
#[test_support::test]
async fn an_entry_may_be_for_an_unknown_host() {
    let (folder, here, _) = recorded();
    edit(&folder, "reason", &format!("targets = ['unknown', {here:?}]\nreason"));
    folder.run(&with(&failing("timeout"), EXCUSING)).0.expect(0, "1 known to fail");
}

#[test_support::test]
async fn a_mistake_names_its_line_and_loses_nothing() {
    let (folder, ..) = recorded();
    let good = folder.read(FILE);
    let mistakes = [
        (
            good.replace("format = 1", "format = 2"),
            "known.toml:1: this version reads only format 1",
        ),
        (good.replace("reason", "raeson"), "known.toml:5: unknown field `raeson`"),
        (good.replace("reason", "targets = ['linux']\nreason"), "known.toml:3: there is no target"),
        (good.replace("\"answer\"", "\"anwser\""), "known.toml:7: unknown variant `anwser`"),
    ];
    for (text, complaint) in mistakes {
        folder.write(FILE, &text);
        for option in [EXCUSING, WRITING] {
            folder.harness(&[&["run", CASE], &option[..]].concat()).expect(2, complaint);
        }
        assert_eq!(folder.read(FILE), text);
    }
    folder.write(FILE, good.clone() + &good.replace("format = 1", ""));
    folder.harness(&[&["run", CASE], &EXCUSING[..]].concat()).expect(2, "already has an entry");
}

#[test_support::test]
async fn a_requirement_stays_broken() {
    let (folder, ..) = recorded();
    let run = failing("timeout");
    let (ran, report) = folder.run(&[with(&run, EXCUSING), vec!["--coverage"]].concat());
    ran.expect(0, "3 requirements: 0 held; broken: REQ-1 REQ-4 FRM-1");
    ran.expect(0, &format!("broken by  {CASE}"));
    assert!(report.requirements.iter().all(|it| it.cases == [CASE] && it.broken_by == [CASE]));
}
