//! What is not a Core, or is one that never ends, gets a clear verdict in bounded time.

use std::fs;

use career_conformance::report::Status;
use fake_career::{Action, Faults, ScriptedOutput, Stream};

use crate::support::{Ran, cases, run, stage, target};

#[test]
fn what_is_not_a_core_is_named_and_nothing_runs() {
    let stage = stage();
    let (text, other) = (stage.root().join("notes.txt"), stage.root().join("other"));
    fs::write(&text, "notes").unwrap();
    fs::create_dir(&other).unwrap();
    fs::write(other.join("package.json"), r#"{"name":"other","version":"1.0.0"}"#).unwrap();
    let greeting =
        Action::Answer(ScriptedOutput { stdout: "hello\n".into(), ..ScriptedOutput::default() });
    for (path, cause) in [
        (stage.root().join("absent"), "os error"),
        (text, "did not start"),
        (other, "no readable package.json"),
        (stage.core(Faults::on("*", [greeting])).unwrap(), "hello"),
    ] {
        Ran::of(&mut run(path, &["core/"])).gives_up().says("is not a Career Core").says(cause);
    }
}

#[test]
fn a_core_that_floods_is_given_up_on() {
    for stream in [Stream::Stdout, Stream::Stderr] {
        let stage = stage();
        let core = stage.core(Faults::on("job.normalize", [Action::Flood(stream)])).unwrap();
        let ran = Ran::of(&mut run(core, &["core/text/refused/job/"]));
        ran.fails_only("COR-4").says("a flood on std").says("it was not run");
        assert!(ran.with(Status::Failed).count() <= 4, "three floods, and one already under way");
    }
}

#[test]
fn a_core_that_hangs_is_waited_for_only_a_few_times() {
    let stage = stage();
    let variants: String = (0..40)
        .map(|number| format!("variants.n{number}.call.input.set.'/text' = '{number}'\n"))
        .collect();
    let case = r#"
        [[case]]
        id = "core/own"
        covers = ["COR-3"]
        why = "It hangs."
        call = { operation = "job.normalize", timeout_ms = 100 }
    "#;
    let folder = cases(&stage, &format!("{case}{variants}"));
    let core = stage.core(Faults::on("job.normalize", [Action::Hang])).unwrap();
    Ran::of(run(core, &["core/own"]).arg("--cases").arg(folder)).fails_only("COR-6").says("a hang");

    let processes = stage.journal().processes().unwrap();
    assert!(processes.len() <= 5, "--version, three hangs, and one that was already under way");
    assert!(!processes.iter().any(|process| stage.journal().is_alive(process)));
}

#[test]
fn only_cases_that_ran_are_written_as_known_failures() {
    let stage = stage();
    let core = stage.core(Faults::on("job.normalize", [Action::Flood(Stream::Stderr)])).unwrap();
    let file = stage.root().join("known.toml");
    let mut command = run(core, &["core/text/refused/job/", "core/sample/match"]);
    let ran = Ran::of(command.arg("--write-known-failures").arg(&file));

    let written = fs::read_to_string(file).unwrap_or_default();
    assert_ne!(ran.with(Status::Error).count(), 0);
    assert!(ran.with(Status::Error).all(|case| !written.contains(&format!("{:?}", case.id))));
    assert_eq!(ran.with(Status::Passed).count(), 1, "another operation is still tested");
}

#[test]
fn a_known_failure_that_hangs_can_be_repeated() {
    let stage = stage();
    let case = r#"case = [{ id = "core/own", covers = ["COR-3"], why = "It hangs.", call = { operation = "job.normalize", timeout_ms = 100 } }]"#;
    let (folder, file) = (cases(&stage, case), stage.root().join("known.toml"));
    let core = stage.core(Faults::on("job.normalize", [Action::Hang])).unwrap();
    let run_with = |flag: &str| {
        let mut command = run(&core, &["core/own", "--repeat", "12"]);
        Ran::of(command.arg("--cases").arg(&folder).arg(flag).arg(&file))
    };
    run_with("--write-known-failures");
    let ran = run_with("--known-failures");
    assert_eq!((ran.exit, ran.with(Status::KnownFailure).count()), (0, 1), "{}", ran.printed);
}

#[test]
fn a_package_without_its_binary_is_no_core() {
    let stage = stage();
    let native = stage.install_packages(target(), Faults::default()).unwrap().native;
    fs::remove_file(native.join(target().native().binary_file)).unwrap();
    Ran::of(&mut run(native, &["package/"])).gives_up().says("has no binary at");
}

#[test]
fn a_wrong_core_case_is_reported_with_its_line_before_anything_runs() {
    let stage = stage();
    let header = "[[case]]\nid = \"core/own\"\ncovers = [\"COR-5\"]\nwhy = \"An example.\"\n";
    for (body, cause) in [
        ("", "own.toml:1: `call.operation` is missing"),
        ("call.operaton = \"job.match\"", "own.toml:5: unknown field `operaton`"),
        ("across = \"operations\"", "own.toml:5: this file has no `[tables.NAME]`"),
        ("call = { operation = \"job.match\", input.remove = [\"/jab\"] }", "no place \"/jab\""),
        (
            "call = { operation = \"job.match\", input.set.\"/a\" = { repeat = \"x\", times = 9999999999 } }",
            "more than",
        ),
        (
            "call = { operation = \"job.match\", input.bytes = { repeat = \"x\", times = 9999999999999 } }",
            "too many",
        ),
    ] {
        let folder = cases(&stage, &format!("{header}{body}"));
        Ran::of(run("fake", &["core/"]).arg("--cases").arg(folder)).gives_up().says(cause);
    }
}
