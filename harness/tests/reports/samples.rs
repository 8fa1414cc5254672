//! Reports to hand the command, and what to check of its outputs.

use career_matrix::Target;
use serde_json::{Value, json};

use crate::common::{Folder, Ran};

/// A made-up report with a case of every status. It stands for the files that users have stored,
/// so it must never be edited.
pub(crate) const FORMAT_1: &str = include_str!("../data/report-format-1.json");

/// The flags that ask for every file.
pub(crate) const ALL_FORMATS: [&str; 3] = ["--json=out.json", "--junit=out.xml", "--html=out.html"];

impl Folder {
    /// The command as a GitHub step would run it, with `summary.md` for its summary.
    pub(crate) fn run(&self, arguments: &[&str]) -> Ran {
        let step = [("GITHUB_ACTIONS", "true"), ("GITHUB_STEP_SUMMARY", "summary.md")];
        Ran::of(self.command(arguments).envs(step).env("NO_COLOR", "1"))
    }

    /// Merges `reports`, saved as `0.json` and so on, into every format.
    pub(crate) fn merge(&self, reports: &[Value], flags: &[&str]) -> Ran {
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
pub(crate) fn assert_verdict(folder: &Folder, ran: &Ran, verdict: &str) {
    let (passes, word) = (verdict == "pass", verdict.to_uppercase());
    assert_eq!(ran.exit, i32::from(!passes), "{}", ran.text);
    assert!(ran.stdout.lines().last().unwrap().starts_with(&word));
    assert_eq!(ran.stdout.lines().any(|line| line.starts_with("::error ")), !passes);
    assert_eq!(folder.json("out.json")["verdict"], verdict);
    assert_eq!(between(&folder.read("out.html"), r#"id="verdict">"#, "<"), word);
    assert!(folder.read("summary.md").lines().next().unwrap().contains(&word));

    let junit = folder.read("out.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let number = |tag| junit.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!(number("failure") + number("error") == 0, passes);
    for (total, tag) in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")] {
        assert_eq!(junit.root_element().attribute(total), Some(&*number(tag).to_string()));
    }
}
