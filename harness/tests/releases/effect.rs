//! What a maintainer decides on: the effect, warnings, variation, time and memory, in each format.

use career_matrix::{Operation, Release};
use fake_career::{Action, Faults};
use serde_json::{Value, json};

use crate::{
    common::Ran,
    support::{CoreFolder, SCORE, scores, small_release, snapshot},
};

fn concludes(score: i32, label: &str, warnings: &[(&str, &str)]) -> Faults {
    let warnings =
        warnings.iter().map(|(code, message)| json!({ "code": code, "message": message }));
    let result = json!({
        "overall_score": score,
        "recommendation": { "label": label },
        "warnings": Value::from_iter(warnings),
    });
    scores(&result.to_string())
}

/// The small release with some of the real operations too.
pub(crate) fn release_with(operations: &[Operation]) -> Release {
    let (mut release, whole) = (small_release(), Release::newest());
    for descriptor in operations.iter().filter_map(|it| whole.descriptor(it)) {
        release.schemas.extend(whole.schema(&descriptor.output_schema_id).cloned());
        release.operations.push(descriptor.clone());
    }
    release
}

#[test]
fn the_effect_leads_whether_the_old_core_is_live_or_stored() {
    let (folder, release) = (CoreFolder::new(), small_release());
    let old = folder.core(&release, concludes(82, "apply_now", &[]));
    let new = folder.core(&release, concludes(75, "apply_after_small_edits", &[]));
    for old in [folder.capture(&old, "stored"), old] {
        let text = folder.diff(&old, &new).text;
        let effect = "Effect: 1 of 1 scores moved, and 1 of 1 recommendations flipped";
        assert_eq!(text.lines().nth(1), Some(effect));
        let effect = &folder.json("diff.json")["effect"];
        assert_eq!(
            effect["moved_most"],
            json!([{ "case": "core/score", "operation": SCORE, "old": 82, "new": 75 }])
        );
        assert_eq!(effect["flips"][0]["new"], "apply_after_small_edits");
    }
}

#[test]
fn a_warning_that_goes_is_named_and_one_that_is_reworded_is_not_cosmetic() {
    let (folder, release) = (CoreFolder::new(), small_release());
    let (scope, layout) = (("scope", "It predicts nothing."), ("layout", "It sees no layout."));
    let old = folder.core(&release, concludes(1, "wait", &[scope, layout]));
    let stored = folder.capture(&old, "stored");
    for (warnings, live, with_baseline) in [
        (&[layout][..], "/warnings/scope: removed", "/warnings/scope: removed"),
        (
            &[("scope", "It predicts a lot."), layout],
            "/warnings/scope/message: ",
            "/warnings/scope: its text changed",
        ),
        (&[layout, scope], "/warnings: reordered", "/warnings: changed"),
    ] {
        let new = folder.core(&release, concludes(1, "wait", warnings));
        folder.run(&["diff", &old, &new, "--cases", "cases"]).expect(1, live);
        folder.run(&["diff", &stored, &new, "--cases", "cases"]).expect(1, with_baseline);
    }
}

#[test]
fn choosing_another_of_its_own_sentences_is_not_a_rewording() {
    let (folder, release) = (CoreFolder::new(), small_release());
    let says = |first: &str| {
        let result = json!({ "checks": [{ "reason": first }, { "reason": "It is absent." }] });
        folder.core(&release, scores(&result.to_string()))
    };
    let (old, new) = (says("It is there."), says("It is absent."));
    for old in [folder.capture(&old, "stored"), old] {
        let changes = folder.diff(&old, &new).changes();
        assert!(changes.len() == 1 && changes[0].starts_with("behavioural"), "{changes:?}");
    }
}

#[test]
fn a_value_that_varies_is_told_from_one_that_changed() {
    let (folder, release) = (CoreFolder::new(), small_release());
    let core = |score: &str, took: &str| {
        folder.core(&release, scores(&format!(r#"{{"score":{score},"took":{took}}}"#)))
    };
    let diff = |old: &str, new: &str| folder.run(&["diff", old, new, "--cases", "cases"]);
    let (steady, varying) = (core("1", "0"), core("1", "${pid}"));
    diff(&steady, &varying).expect(1, "UNSTABLE: no change, 1 varying value").expect(1, "/took");
    diff(&varying, &steady).expect(0, "the values that vary");
    let changes = folder.diff(&folder.capture(&steady, "stored"), &core("2", "${pid}")).changes();
    assert_eq!(changes, [format!("behavioural answers {SCORE} /score")]);
}

#[test]
#[cfg(unix)]
fn a_core_that_is_twice_as_slow_and_large_is_flagged_but_not_against_itself() {
    let folder = CoreFolder::new();
    let release = release_with(&[Operation::ResumeEvaluate]);
    let plain = folder.core(&release, Faults::default());
    // Only the calls that are measured read their document from a file.
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in *.json*) sleep 0.4; dd if=/dev/zero of=/dev/null bs=131072k count=1 2>/dev/null;; esac\nexec '{}' \"$@\"\n",
        folder.path(&plain).display()
    );
    folder.write("heavy.txt", script);
    // Another test's child may still hold a file that this process writes, and then it cannot be run.
    let mut copy = std::process::Command::new("cp");
    assert!(
        copy.arg(folder.path("heavy.txt")).arg(folder.path("heavy")).status().unwrap().success()
    );
    fake_career::set_executable(&folder.path("heavy"), true).unwrap();

    assert_eq!(folder.diff(&plain, &plain).changes(), [""; 0]);
    let ran = Ran::of(&mut folder.command(&["diff", &plain, "./heavy"]));
    for input in ["small", "largest"] {
        ran.expect(1, &format!("twice as slow on the {input} input"));
        ran.expect(1, &format!("twice as large in memory on the {input} input"));
    }
}

#[test]
fn markdown_and_the_page_keep_a_cores_text_as_text() {
    let (folder, release) = (CoreFolder::new(), small_release());
    let old = folder.core(&release, concludes(82, "apply_now", &[]));
    let new = folder.core(&release, concludes(75, "</code><script>x</script>\n\n# [a](b)", &[]));
    folder.write("summary.md", "Earlier.\n");
    let mut command = folder.command(&["diff", &old, &new, "--cases", "cases"]);
    command.args(["--markdown", "diff.md", "--html", "diff.html"]);
    for _ in 0..2 {
        Ran::of(command.env("GITHUB_STEP_SUMMARY", "summary.md")).expect(1, "CHANGED");
    }

    let (markdown, page) = (folder.read("diff.md"), folder.read("diff.html"));
    assert_eq!(folder.read("summary.md"), format!("Earlier.\n{markdown}{markdown}"));
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(&mut rendered, pulldown_cmark::Parser::new(&markdown));
    assert!(
        !rendered.contains("<script") && !rendered.contains("<a ") && !page.contains("<script")
    );
    assert!(page.contains(r#"<circle class="bad" cx="82" cy="25""#), "{page}");
    let (before, after) = markdown.split_once(" answers compared").unwrap();
    snapshot(
        "diff-markdown",
        &format!("{}N answers compared{after}", before.trim_end_matches(char::is_numeric)),
    );
}

#[test]
fn coverage_names_the_values_that_no_result_held() {
    let folder = CoreFolder::new();
    let schema = r#"{"properties":{"grade":{"enum":["pass","fail"]}}}"#;
    let publishes = [Action::Stdout(format!("{schema}\n").as_str().into())];
    let faults =
        scores(r#"{"grade":"pass"}"#).and("schema.export:career.resume_score.v1", publishes);
    let core = folder.core(&small_release(), faults);
    let unseen = r#"never seen  score.schema.json#/properties/grade: "fail""#;
    folder.run(&["diff", &core, &core, "--cases", "cases", "--coverage"]).expect(0, unseen);

    let release = core.replace(&format!("career{}", std::env::consts::EXE_SUFFIX), "release.json");
    let run = [
        "run",
        "core/score",
        "--core",
        &core,
        "--release",
        &release,
        "--cases",
        "cases",
        "--coverage",
    ];
    assert!(folder.run(&run).text.contains("never seen  score.schema.json"));
}

#[test]
fn a_request_that_a_report_names_can_be_printed() {
    let folder = CoreFolder::new();
    let ran = folder.run(&["corpus", "corpus/evaluate/headings/2"]);
    let document: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(document["schema_version"], "career.resume_input.v1");
    folder.run(&["corpus", "corpus/none"]).expect(2, "has no request corpus/none");
}
