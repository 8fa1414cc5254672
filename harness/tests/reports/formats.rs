//! What each format looks like.

use serde_json::{Value, json};

use crate::{
    common::{Folder, Ran},
    samples::{FORMAT_1, assert_verdict, between, cases, failing, passing},
};

fn snapshot(name: &str, text: &str) {
    insta::with_settings!(
        { snapshot_path => "../../../snapshots", prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(format!("report-{name}"), text) }
    );
}

#[test]
fn a_matrix_in_every_format() {
    let (folder, mut emulated) = (Folder::new(), failing("linux-x64-gnu"));
    emulated["execution"] = json!("emulated");
    (emulated["emulator"], emulated["build"]) = (json!("qemu-aarch64"), json!("linux-arm64-gnu"));
    let reports = [passing("darwin-arm64"), failing("linux-x64-gnu"), emulated];
    let ran = folder.merge(&reports, &["--targets=darwin-arm64,linux-x64-gnu,linux-arm64-gnu"]);
    assert_verdict(&folder, &ran, "fail");

    let (annotations, log): (Vec<_>, Vec<_>) =
        ran.stdout.lines().partition(|line| line.starts_with("::"));
    snapshot("annotations", &annotations.join("\n"));
    snapshot("terminal", &log.join("\n"));
    snapshot("gate", &folder.read("out.json"));
    snapshot("junit", &folder.read("out.xml"));
    snapshot("summary", &folder.read("summary.md"));
    let page = folder.read("out.html");
    let body = between(&page, "<body>", "<script type=\"module\">");
    snapshot(
        "page",
        &body
            .replace("<tr", "\n<tr")
            .replace("<section", "\n<section")
            .replace("{\"id\"", "\n{\"id\""),
    );
}

#[test]
fn the_plan() {
    let flags = ["matrix", "plan", "--targets=win32-x64-msvc,linux-x64-musl", "--cores=fake,real"];
    snapshot("plan", &Folder::new().run(&flags).stdout.replace("{\"name", "\n{\"name"));
}

#[test]
fn a_stored_report_of_format_1_keeps_its_meaning() {
    let folder = Folder::new();
    folder.write("stored.json", FORMAT_1);
    folder.run(&["matrix", "merge", "stored.json", "--targets=linux-x64-gnu", "--json=out.json"]);
    assert_eq!(folder.broken_rules(), ["failure", "unsupported"]);
    assert_valid("report", &folder.json("stored.json"));
    assert_valid("gate", &folder.json("out.json"));
}

#[test]
fn github_gets_no_more_than_it_takes() {
    let (folder, mut report) = (Folder::new(), failing("linux-x64-gnu"));
    let mut case = report["cases"][1].clone();
    case["findings"][0]["seen"] = json!("x".repeat(50_000));
    for number in 0..30 {
        case["id"] = json!(format!("many/{number}"));
        case["findings"][0]["cause"] = json!(format!("Mistake {number}."));
        cases(&mut report).push(case.clone());
    }
    folder.write("summary.md", "An earlier command's words.\n");
    let stdout = folder.merge(&[report], &[]).stdout;
    assert_eq!(stdout.lines().filter(|line| line.starts_with("::error")).count(), 9);
    let summary = folder.read("summary.md");
    assert!(
        summary.starts_with("An earlier")
            && summary.contains("cut short")
            && summary.len() < 1 << 20
    );
}

#[test]
fn nothing_is_said_to_github_elsewhere() {
    let folder = Folder::new();
    folder.write("stored.json", FORMAT_1);
    let mut command = folder.command(&["matrix", "merge", "stored.json"]);
    command.env_remove("GITHUB_ACTIONS").env_remove("GITHUB_STEP_SUMMARY");
    assert!(!Ran::of(&mut command).expect(1, "FAIL").text.contains("::error"));
}

fn schema(name: &str) -> Value {
    let path = format!("{}/../schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[track_caller]
pub(crate) fn assert_valid(name: &str, document: &Value) {
    jsonschema::validate(&schema(name), document).unwrap();
}
