//! A verdict claims only what was checked.

use career_matrix::Release;
use serde_json::{Value, json};

use crate::{
    common::Folder,
    samples::{ALL_FORMATS, everywhere},
};

fn standing(report: &Value, id: &str) -> Value {
    let requirements = report["requirements"].as_array().unwrap();
    requirements.iter().find(|it| it["id"] == id).unwrap()["standing"].clone()
}

#[test]
fn every_format_of_a_run_lists_what_was_not_certified() {
    let folder = Folder::new();
    let ran = folder.run(&[&["run", "utf8/valid/"], &ALL_FORMATS[..]].concat());
    let report = folder.json("out.json");
    let targets = match report["execution"] == "native" && report["target"] != "unknown" {
        true => "the 7 other targets",
        false => "any target, since no run was native on one",
    };
    let expected =
        ["the cases outside utf8/valid/", "the slow cases", "a real Core", "the package", targets];
    assert_eq!(report["not_certified"], json!(expected));
    let last_line = ran.stdout.lines().last().unwrap().to_owned();
    let files = ["out.xml", "out.html", "summary.md"].map(|name| folder.read(name));
    for text in files.iter().chain([&last_line]) {
        assert!(expected.iter().all(|item| text.contains(item)), "{text}");
    }
}

#[test]
fn a_run_of_core_cases_does_not_name_the_adapter_as_passed() {
    let ran = Folder::new().run(&["run", "core/discovery/"]);
    ran.expect(0, "PASS: Core ").expect(0, "; the adapter;");
}

#[test]
fn the_gate_says_when_a_real_core_was_tested_without_its_package() {
    let (folder, mut reports) = (Folder::new(), everywhere());
    for report in &mut reports {
        (report["core"]["kind"], report["scope"]["slow"]) = (json!("real"), json!(true));
    }
    folder.merge(&reports, &[]).expect(0, "PASS");
    assert_eq!(folder.json("out.json")["not_certified"], json!(["a real Core", "the package"]));
}

#[test]
fn a_requirement_holds_only_if_none_of_its_cases_was_left_out() {
    let folder = Folder::new();
    let table: [(&[&str], &str); 3] = [
        (&["REQ-2"], "holds"),
        (&["REQ-2", "--partition=1/2"], "partly-tested"),
        (&["request/argv/analyze"], "partly-tested"),
    ];
    for (selection, expected) in table {
        folder.run(&[&["run", "--json=out.json"], selection].concat()).expect(0, "PASS");
        let id = if selection[0] == "REQ-2" { "REQ-2" } else { "REQ-1" };
        assert_eq!(standing(&folder.json("out.json"), id), expected, "{selection:?}");
    }
}

#[test]
fn a_case_that_names_what_no_release_has_is_refused() {
    let case = |id: &str, body: &str| {
        format!("[[case]]\nid = '{id}'\ncovers = ['REQ-1']\nwhy = 'Mine.'\n{body}")
    };
    let adapter = |body: &str| case("mine/typo", &format!("stage.explicit = {{}}\n{body}"));
    let table = [
        (adapter("call.operation = 'resume.analyse'\nexpect.operations = {}"), "resume.analyse"),
        (adapter("before = [{ call.operation = 'job.mach' }]\nexpect.operations = {}"), "job.mach"),
        (case("core/mine", "call.operation = 'resume.analyse'"), "resume.analyse"),
        (case("core/mine", "call.operation = 'job.match'\nexpect.error = 'bad_json'"), "bad_json"),
    ];
    let folder = Folder::new();
    let run = ["run", "--cases=mine", "request/argv/analyze"];
    for (text, name) in &table {
        folder.write("mine/case.toml", text);
        folder.run(&run).expect(2, &format!("\"{name}\", which no known release has"));
    }

    let mut release = Release::default();
    release.error_codes.push("bad_json".into());
    folder.write("release.json", serde_json::to_string(&release).unwrap());
    folder.run(&[&run[..], &["--release=release.json"]].concat()).expect(0, "PASS");

    let refused = "call.operation = 'resume.analyse'\nexpect = { error = 'invalid_request', operations = {} }";
    folder.write("mine/case.toml", adapter(refused));
    folder.run(&["run", "--cases=mine", "mine/"]).expect(0, "1 passed");
}
