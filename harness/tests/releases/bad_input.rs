use fake_career::{Action, Faults, Stream};
use serde_json::{Value, json};

use crate::support::{CoreFolder, SCORE, SCORE_CASE, small_release};

#[test]
fn what_is_not_a_core_is_named() {
    let folder = CoreFolder::new();
    folder.write("notes.txt", "hello");
    let mute = folder.core(&small_release(), Faults::on("*", [Action::Stdout("".into())]));
    for path in ["missing", "notes.txt", "cases", &mute] {
        let cause = format!("{path} is not a Career Core");
        folder.run(&["diff", path, "fake"]).expect(2, &cause);
        folder.run(&["capture", path, "new"]).expect(2, &cause);
    }
    folder.run(&["diff", "99.0.0", "fake"]).expect(2, "npm:99.0.0");
    folder.run(&["diff", "missing.json", "fake"]).expect(2, "no release file missing.json");
    folder.run(&["capture", "npm:99.0.0", "new"]).expect(2, "npm could not supply");
    assert!(!folder.path("new").exists());
}

#[test]
fn a_core_that_hangs_or_floods_ends_the_comparison() {
    let folder = CoreFolder::new();
    for (trigger, action, timeout_ms, cause) in [
        (SCORE, Action::Hang, 200, "in core/score: expected an answer, but saw a hang"),
        (SCORE, Action::Flood(Stream::Stdout), 60_000, "a flood on stdout"),
        ("schema.bundle", Action::Flood(Stream::Stderr), 60_000, "a flood on stderr"),
    ] {
        let timed = format!("call = {{ timeout_ms = {timeout_ms},");
        folder.write("cases/score.toml", SCORE_CASE.replace("call = {", &timed));
        let core = folder.core(&small_release(), Faults::on(trigger, [action]));
        folder.run(&["diff", &core, &core, "--cases", "cases"]).expect(2, cause);
        folder.run(&["capture", &core, "new", "--cases", "cases"]).expect(2, cause);
        assert!(!folder.path("new").exists());
    }
}

#[test]
fn a_damaged_baseline_is_refused_with_its_cause() {
    let folder = CoreFolder::new();
    let core = folder.core(&small_release(), Faults::default());
    let (file, baseline) = (folder.capture(&core, "new"), "new/9.0.0.baseline.json");
    let whole = folder.read(baseline);
    let with = |name: &str, value| {
        let mut baseline: Value = serde_json::from_str(&whole).unwrap();
        baseline[name] = value;
        baseline.to_string()
    };
    for (text, cause) in [
        (whole[..whole.len() / 2].to_owned(), "EOF while parsing"),
        (String::new(), "EOF while parsing"),
        (" ".repeat(17 << 20), "larger than"),
        (with("format", json!(3)), "its format is 3"),
        (with("version", json!("8.0.0")), "it is of 8.0.0, not 9.0.0"),
        (with("schemas", json!({})), "it lacks the schema career.error.v1"),
        (with("answers", json!({})), "no request in common"),
        (with("derived", json!({ "from": "9.0.0", "because": "" })), "not built in"),
    ] {
        folder.write(baseline, &text);
        folder.run(&["diff", &file, &core]).expect(2, cause);
    }
}

#[test]
fn the_report_never_replaces_what_is_compared() {
    let folder = CoreFolder::new();
    let file = folder.capture(&folder.core(&small_release(), Faults::default()), "new");
    for output in ["new/9.0.0.json", "./new/9.0.0.baseline.json"] {
        let before = folder.read(output);
        folder.run(&["diff", "fake", &file, "--json", output]).expect(2, "another use for it");
        assert_eq!(folder.read(output), before);
    }
}

#[test]
fn a_report_never_replaces_a_file_of_another_kind() {
    let folder = CoreFolder::new();
    folder.write("notes.json", r#"{"mine":true}"#);
    for flag in ["--json", "--markdown", "--html"] {
        folder.run(&["diff", "fake", "fake", flag, "notes.json"]).expect(2, "it exists and is not");
    }
    assert_eq!(folder.read("notes.json"), r#"{"mine":true}"#);
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_is_lost_is_a_failure() {
    let folder = CoreFolder::new();
    let core = folder.core(&small_release(), Faults::default());
    for arguments in [["diff", &core, &core], ["capture", &core, "new"]] {
        let full = std::fs::File::create("/dev/full").unwrap();
        crate::common::Ran::of(folder.command(&arguments).stdout(full)).expect(2, "No space left");
    }
    assert!(folder.path("new/9.0.0.baseline.json").exists(), "both files are written first");
}
