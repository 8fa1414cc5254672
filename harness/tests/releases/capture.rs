use career_matrix::{Release, Target};
use fake_career::{Action, Edit, Faults, Role, Script};

use crate::support::{CoreFolder, SCORE, later_release, scores, small_release};

const NEW_CODE_CASE: &str = r#"
[[case]]
id = "core/score-too-low"
covers = ["COR-5"]
why = "It is new."
call = { operation = "resume.score", input.document.text = "" }
expect.error = "score_too_low"
fake = [{ answer = { exit = 5, stderr = """
{"schema_version":"career.error.v1","code":"score_too_low","message":"No.","field_path":null}
""" } }]
"#;

#[test]
fn a_release_with_a_new_operation_code_and_target_is_adopted_by_its_file() {
    let host = Target::of_this_build().unwrap();
    let mut release = later_release();
    release.error_codes.push("score_too_low".into());
    release.targets = vec![host.key.clone(), "freebsd-x64".into()];
    let mut folder = CoreFolder::new();
    folder.stage = folder.stage.with_release(&release).unwrap();
    let packages = folder.stage.install_packages(host, Faults::default()).unwrap();
    let package = packages.launcher.to_str().unwrap();

    folder.run(&["capture", package, "new"]).expect(0, "the target freebsd-x64 is new");
    assert_eq!(Release::from_file(folder.path("new/9.0.0.json")).unwrap(), release);

    let changes = folder.diff(&Release::newest().version.to_string(), "new/9.0.0.json").changes();
    for added in ["targets freebsd-x64", "catalog resume.score", "error-codes score_too_low"] {
        assert!(changes.contains(&format!("additive {added}")), "{added}");
    }

    let run = |more: &[&str]| folder.run(&[&["run", "--release", "new/9.0.0.json"], more].concat());
    run(&["core/reach/"]).expect(1, SCORE).expect(1, "score_too_low");
    folder.write("cases/code.toml", NEW_CODE_CASE);
    run(&["core/reach/", "core/score", "core/discovery/", "--cases", "cases"]).expect(0, "PASS");
    run(&["package/", "--core", package]).expect(0, "PASS");
    // These go through the Rust adapter, which must accept the fake's catalog.
    run(&["request/"]).expect(0, "PASS");
}

#[test]
fn npm_supplies_a_version_that_is_not_known_with_its_targets() {
    let host = Target::of_this_build().unwrap();
    let release = Release { targets: vec![host.key.clone()], ..small_release() };
    let mut folder = CoreFolder::new();
    folder.stage = folder.stage.with_release(&release).unwrap();
    folder.stage.install_packages(host, Faults::default()).unwrap();
    let role = Role::Npm { supplies: folder.path("npm/node_modules") };
    let script = Script { role, ..folder.stage.script("npm", Faults::default()) };
    let modules = if cfg!(windows) { "npm/bin/node_modules" } else { "npm/lib/node_modules" };
    folder.stage.install_for_node(format!("{modules}/npm/bin/npm-cli.js"), &script).unwrap();

    let file = folder.capture("npm:9.0.0", "new");
    assert_eq!(Release::from_file(folder.path(&file)).unwrap(), release);
    let diff = folder.diff(&file, "npm:9.0.0");
    assert!(diff.complete && diff.changes().is_empty(), "{}", diff.text);
}

#[test]
fn a_defect_that_is_gone_is_not_inherited() {
    let folder = CoreFolder::new();
    let core =
        folder.core(&Release { known_defects: vec![], ..later_release() }, Faults::default());
    folder.run(&["capture", &core, "new"]).expect(0, "the known COR-10 defect is gone");
    assert_eq!(Release::from_file(folder.path("new/9.0.0.json")).unwrap().known_defects, []);
}

#[test]
fn targets_that_were_copied_are_said_to_be() {
    let folder = CoreFolder::new();
    let core = folder.core(&small_release(), Faults::default());
    folder.run(&["capture", &core, "new"]).expect(0, "targets and launcher are copied");
    let file = "new/9.0.0.json";
    folder.run(&["diff", file, file]).expect(0, "not compared: 9.0.0's own targets and launcher");
    folder.run(&["diff", file, &core]).expect(0, "not compared: targets and launcher");
}

#[test]
fn an_edited_file_is_replaced_only_by_force() {
    let folder = CoreFolder::new();
    let core = folder.core(&small_release(), Faults::default());
    let (file, baseline) = (folder.capture(&core, "new"), "new/9.0.0.baseline.json");
    let captured = folder.read(baseline);
    folder.write(baseline, captured.replace('\n', "\r\n"));
    folder.capture(&core, "new");

    folder.write(baseline, "mine");
    std::fs::remove_file(folder.path(&file)).unwrap();
    folder.run(&["capture", &core, "new", "--cases", "cases"]).expect(2, "--force replaces it");
    assert_eq!(folder.read(baseline), "mine");
    assert!(!folder.path(&file).exists());

    folder.run(&["capture", &core, "new", "--cases", "cases", "--force"]).expect(0, "wrote");
    assert_eq!(folder.read(baseline), captured);
}

#[test]
fn a_file_that_could_not_be_used_is_not_written() {
    let folder = CoreFolder::new();
    let last = small_release().operations.len() - 1;
    for (member, json, cause) in [
        ("deprecated", "true", "the member `deprecated`"),
        ("maximum_input_bytes", "null", "no maximum_input_bytes"),
    ] {
        let edit = Edit::Set(format!("/operations/{last}/{member}"), json.into());
        let core =
            folder.core(&small_release(), Faults::on("core.operations", [Action::Edit(edit)]));
        folder.run(&["capture", &core, "new"]).expect(2, cause);
        assert!(!folder.path("new").exists());
    }
}

#[test]
fn a_broken_answer_is_stored_with_a_warning() {
    let folder = CoreFolder::new();
    let core = folder.core(&small_release(), Faults::on(SCORE, [Action::Exit(101)]));
    let ran = folder.run(&["capture", &core, "new", "--cases", "cases"]);
    ran.expect(0, "it breaks the contract in 1 answer, as in core/score");
}

#[test]
fn a_launchers_engines_and_os_are_compared() {
    let host = Target::of_this_build().unwrap();
    let mut folder = CoreFolder::new();
    let release = Release { targets: vec![host.key.clone()], ..small_release() };
    folder.stage = folder.stage.with_release(&release).unwrap();
    let launcher = folder.stage.install_packages(host, Faults::default()).unwrap().launcher;
    // The usual fake launcher would refuse a manifest that has changed.
    let script = folder.stage.script("launcher", Faults::default());
    script.write_beside(&launcher.join(&release.launcher.script)).unwrap();
    let package = launcher.to_str().unwrap();
    let old = folder.capture(package, "old");

    let manifest = format!("{package}/package.json");
    let narrowed = folder.read(&manifest).replace(r#"">=22"}"#, r#"">=24"},"os":["linux"]"#);
    folder.write(&manifest, narrowed);
    let diff = folder.diff(&old, package);
    let changed = ["/engines/node", "/os"]
        .map(|it| format!("breaking launcher {} {it}", release.launcher.package));
    assert_eq!(diff.changes(), changed);
    assert!(diff.text.contains(">=22 -> >=24"), "{}", diff.text);
}

#[test]
fn an_answer_that_varies_is_marked_and_then_not_compared() {
    let folder = CoreFolder::new();
    let core = folder.core(&small_release(), scores(r#"{"score":${pid}}"#));
    let ran = folder.run(&["capture", &core, "new", "--cases", "cases"]);
    ran.expect(0, "it varies from run to run in 1 answer, as in core/score");
    let diff =
        folder.diff("new/9.0.0.json", &folder.core(&small_release(), scores(r#"{"score":1}"#)));
    assert!(
        diff.changes().is_empty() && diff.text.contains("1 answer in a baseline"),
        "{}",
        diff.text
    );
}
