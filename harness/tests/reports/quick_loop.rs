//! The options that shorten an author's loop of edit and run.

use serde_json::{Value, json};

use crate::common::Folder;

/// Cases under `mine/`. Those in `wrong` expect an error from a good Core, and so fail.
fn write_cases(folder: &Folder, wrong: &[u32]) {
    let case = |number| {
        let error = if wrong.contains(&number) { "error = 'timeout', " } else { "" };
        format!(
            "[[case]]\nid = 'mine/{number}'\ncovers = ['FRM-1']\nwhy = 'Mine.'\n\
             stage.explicit = {{}}\nexpect = {{ {error}operations.explicit = 1 }}\n"
        )
    };
    folder.write("mine/cases.toml", (1..=6).map(case).collect::<String>());
}

fn run(folder: &Folder, arguments: &[&str]) -> (String, Value) {
    let ran = folder.harness(&[&["run", "--cases=mine", "--json=out.json"], arguments].concat());
    assert!(ran.exit < 2, "{}", ran.text);
    (ran.stdout, folder.json("out.json"))
}

fn ids(report: &Value) -> Value {
    report["cases"].as_array().unwrap().iter().map(|case| case["id"].clone()).collect()
}

#[test]
fn failed_runs_what_has_not_passed_since_it_failed() {
    let folder = Folder::new();
    write_cases(&folder, &[2, 4, 5]);
    run(&folder, &["mine/"]);
    write_cases(&folder, &[4]);
    run(&folder, &["mine/2"]);
    let (_, report) = run(&folder, &["--failed"]);
    assert_eq!((ids(&report), &report["complete"]), (json!(["mine/4", "mine/5"]), &json!(false)));

    let rerun = ["run", "--cases=mine", "--failed"];
    folder
        .harness(&[&rerun[..], &["--adapter=other"]].concat())
        .expect(2, "no failure is on record");
    write_cases(&folder, &[]);
    folder.harness(&rerun).expect(0, "1 passed");
    folder.harness(&rerun).expect(2, "no failure is on record");
}

#[test]
fn fail_fast_stops_at_the_first_failure_and_says_so() {
    let folder = Folder::new();
    write_cases(&folder, &[2, 4]);
    let (text, report) = run(&folder, &["mine/", "--fail-fast", "--jobs=1"]);
    assert_eq!((ids(&report), &report["verdict"]), (json!(["mine/1", "mine/2"]), &json!("fail")));
    assert!(text.contains("the cases after the first failure"), "{text}");
}

#[test]
fn one_cause_has_one_example_and_only_verbose_lists_every_case() {
    let folder = Folder::new();
    write_cases(&folder, &[2, 4, 5]);
    let (text, _) = run(&folder, &["mine/"]);
    assert!(text.contains("3 failed: A call gives a result where it must give an error"), "{text}");
    assert_eq!((text.matches("expected").count(), text.contains("mine/1")), (1, false));
    let (text, _) = run(&folder, &["mine/", "--verbose"]);
    assert_eq!((text.matches("expected").count(), text.contains("passed mine/1")), (3, true));
}
