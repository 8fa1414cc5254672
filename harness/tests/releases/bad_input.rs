use fake_career::{Action, Faults, Stream};
use serde_json::{Value, json};

use crate::world::{SCORE, SCORE_CASE, World, small_release};

#[test]
fn what_is_not_a_core_is_named() {
    let world = World::new();
    world.write("notes.txt", "hello");
    let mute = world.core(&small_release(), Faults::on("*", [Action::Stdout("".into())]));
    for path in ["missing", "notes.txt", "cases", &mute] {
        let cause = format!("{path} is not a Career Core");
        world.run(&["diff", path, "fake"]).expect(2, &cause);
        world.run(&["capture", path, "new"]).expect(2, &cause);
    }
    world.run(&["diff", "99.0.0", "fake"]).expect(2, "npm:99.0.0");
    world.run(&["diff", "missing.json", "fake"]).expect(2, "no release file missing.json");
    world.run(&["capture", "npm:99.0.0", "new"]).expect(2, "npm could not supply");
    assert!(!world.path("new").exists());
}

#[test]
fn a_core_that_hangs_or_floods_ends_the_comparison() {
    let world = World::new();
    for (trigger, action, timeout_ms, cause) in [
        (SCORE, Action::Hang, 200, "in core/score: expected an answer, but saw a hang"),
        (SCORE, Action::Flood(Stream::Stdout), 60_000, "a flood on stdout"),
        ("schema.bundle", Action::Flood(Stream::Stderr), 60_000, "a flood on stderr"),
    ] {
        let timed = format!("call = {{ timeout_ms = {timeout_ms},");
        world.write("cases/score.toml", SCORE_CASE.replace("call = {", &timed));
        let core = world.core(&small_release(), Faults::on(trigger, [action]));
        world.run(&["diff", &core, "fake", "--cases", "cases"]).expect(2, cause);
        world.run(&["capture", &core, "new", "--cases", "cases"]).expect(2, cause);
        assert!(!world.path("new").exists());
    }
}

#[test]
fn a_damaged_baseline_is_refused_with_its_cause() {
    let world = World::new();
    let core = world.core(&small_release(), Faults::default());
    let (file, baseline) = (world.capture(&core, "new"), "new/9.0.0.baseline.json");
    let whole = world.read(baseline);
    let with = |name: &str, value| {
        let mut baseline: Value = serde_json::from_str(&whole).unwrap();
        baseline[name] = value;
        baseline.to_string()
    };
    for (text, cause) in [
        (whole[..whole.len() / 2].to_owned(), "EOF while parsing"),
        (String::new(), "EOF while parsing"),
        (" ".repeat(17 << 20), "larger than"),
        (with("format", json!(2)), "its format is 2"),
        (with("version", json!("8.0.0")), "it is of 8.0.0, not 9.0.0"),
        (with("schemas", json!({})), "it lacks the schema career.error.v1"),
        (with("answers", json!({})), "no request in common"),
        (with("derived", json!({ "from": "9.0.0", "because": "" })), "not built in"),
    ] {
        world.write(baseline, &text);
        world.run(&["diff", &file, &core]).expect(2, cause);
    }
}

#[test]
fn the_report_never_replaces_what_is_compared() {
    let world = World::new();
    let file = world.capture(&world.core(&small_release(), Faults::default()), "new");
    for output in ["new/9.0.0.json", "./new/9.0.0.baseline.json"] {
        let before = world.read(output);
        world.run(&["diff", "fake", &file, "--json", output]).expect(2, "another use for it");
        assert_eq!(world.read(output), before);
    }
}

#[test]
fn a_report_never_replaces_a_file_of_another_kind() {
    let world = World::new();
    world.write("notes.json", r#"{"mine":true}"#);
    world.run(&["diff", "fake", "fake", "--json", "notes.json"]).expect(2, "it exists and is not");
    assert_eq!(world.read("notes.json"), r#"{"mine":true}"#);
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_is_lost_is_a_failure() {
    let world = World::new();
    let core = world.core(&small_release(), Faults::default());
    for arguments in [["diff", &core, &core], ["capture", &core, "new"]] {
        let full = std::fs::File::create("/dev/full").unwrap();
        crate::common::Ran::of(world.command(&arguments).stdout(full)).expect(2, "No space left");
    }
    assert!(world.path("new/9.0.0.baseline.json").exists(), "both files are written first");
}
