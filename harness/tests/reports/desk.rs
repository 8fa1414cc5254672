//! A folder to run the command in, and reports to hand it.

use std::{fs, path::PathBuf};

use assert_cmd::{Command, cargo::cargo_bin_cmd};
use career_matrix::Target;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A made-up report with a case of every status. It stands for the files that users have stored,
/// so it must never be edited.
pub(crate) const FORMAT_1: &str = include_str!("../data/report-format-1.json");

/// The flags that ask for every file.
pub(crate) const ALL_FORMATS: [&str; 3] = ["--json=out.json", "--junit=out.xml", "--html=out.html"];

pub(crate) struct Desk(TempDir);

pub(crate) struct Answer {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The command as a GitHub step would run it, with `summary.md` for its summary.
    pub(crate) fn command(&self) -> Command {
        let mut command = cargo_bin_cmd!("career-conformance");
        command.current_dir(self.0.path()).env("NO_COLOR", "1");
        command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", "summary.md");
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Answer {
        let output = self.command().args(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Answer { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// Merges `reports`, saved as `0.json` and so on, into every format.
    pub(crate) fn merge(&self, reports: &[Value], flags: &[&str]) -> Answer {
        let names: Vec<_> = (0..reports.len()).map(|index| format!("{index}.json")).collect();
        names.iter().zip(reports).for_each(|(name, report)| self.write(name, report.to_string()));
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        self.run(&[&["matrix", "merge"], &names[..], &ALL_FORMATS, flags].concat())
    }

    /// The rules that the last merge found broken.
    pub(crate) fn broken_rules(&self) -> Vec<String> {
        let gate = self.json("out.json");
        let problems = gate["problems"].as_array().unwrap();
        let mut rules: Vec<_> =
            problems.iter().map(|it| it["rule"].as_str().unwrap().to_owned()).collect();
        rules.dedup();
        rules
    }
}

/// The stored report, as if made natively on `target`.
pub(crate) fn failing(target: &str) -> Value {
    let mut report: Value = serde_json::from_str(FORMAT_1).unwrap();
    (report["target"], report["build"]) = (json!(target), json!(target));
    report
}

/// The same cases, all passed.
pub(crate) fn passing(target: &str) -> Value {
    let mut report = failing(target);
    (report["verdict"], report["complete"]) = (json!("pass"), json!(true));
    for case in cases(&mut report) {
        let kept = ["id", "level", "covers", "duration_ms"];
        case.as_object_mut().unwrap().retain(|key, _| kept.contains(&key.as_str()));
        case["status"] = json!("passed");
    }
    report
}

/// A passing report for each of the eight targets.
pub(crate) fn everywhere() -> Vec<Value> {
    Target::all().iter().map(|target| passing(&target.key)).collect()
}

pub(crate) fn cases(report: &mut Value) -> &mut Vec<Value> {
    report["cases"].as_array_mut().unwrap()
}

/// The text between `open` and the next `close`.
pub(crate) fn between<'t>(text: &'t str, open: &str, close: &str) -> &'t str {
    text.split_once(open).unwrap().1.split_once(close).unwrap().0
}

/// Checks that the exit status and every format give `verdict`.
pub(crate) fn assert_verdict(desk: &Desk, answer: &Answer, verdict: &str) {
    let (passes, word) = (verdict == "pass", verdict.to_uppercase());
    assert_eq!(answer.code, i32::from(!passes), "{}{}", answer.stdout, answer.stderr);
    assert!(answer.stdout.lines().last().unwrap().starts_with(&word));
    assert_eq!(answer.stdout.lines().any(|line| line.starts_with("::error ")), !passes);
    assert_eq!(desk.json("out.json")["verdict"], verdict);
    assert_eq!(between(&desk.read("out.html"), r#"id="verdict">"#, "<"), word);
    assert!(desk.read("summary.md").lines().next().unwrap().contains(&word));

    let junit = desk.read("out.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let number = |tag| junit.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!(number("failure") + number("error") == 0, passes);
    for (total, tag) in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")] {
        assert_eq!(junit.root_element().attribute(total), Some(&*number(tag).to_string()));
    }
}
