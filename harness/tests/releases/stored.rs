//! Baselines: those built in, and how they fare when the cases change.

use std::{fs, path::Path};

use career_matrix::Release;
use fake_career::{Action, Faults};
use serde_json::json;

use crate::support::{CoreFolder, SCORE, SCORE_CASE, scores, small_release, snapshot};

#[test]
fn the_first_two_releases_differ_by_their_windows_targets() {
    let [old, new] = [0, 1].map(|index| Release::known_versions()[index].to_string());
    let diff = CoreFolder::new().diff(&old, &new);
    snapshot("diff-of-known-releases", &diff.text);
    assert!(!diff.complete);
}

#[test]
fn every_built_in_baseline_is_of_a_known_release_and_small() {
    let folder = CoreFolder::new();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("data/baselines")).unwrap()
    {
        let file = file.unwrap();
        assert!(file.metadata().unwrap().len() < 1_280 << 10, "{file:?}");
        let name = file.file_name().into_string().unwrap();
        let version = name.strip_suffix(".baseline.json").unwrap();
        assert!(folder.diff(version, version).answers["compared"].as_u64() > Some(1_700), "{name}");
    }
}

#[test]
fn a_baseline_holds_none_of_the_cores_text() {
    let folder = CoreFolder::new();
    let result = r#"{"message":"Secret words.","deep":{"hidden":"secret"}}"#;
    folder.capture(&folder.core(&small_release(), scores(result)), "stored");
    let baseline = folder.read("stored/9.0.0.baseline.json").to_lowercase();
    for word in ["secret", "hidden", "fake", "ada\"", "usage"] {
        assert!(!baseline.contains(word), "{word}");
    }
}

/// If this snapshot changes, baselines that users have stored would show false changes.
#[test]
fn the_digests_of_a_format_never_change() {
    let schema = json!({
        "$id": "https://example.org/score.schema.json",
        "title": "A score",
        "required": ["z", "score"],
        "properties": {
            "score": { "type": ["null", "integer"], "maximum": 10 },
            "tags": { "items": { "oneOf": [{ "enum": ["b", "a"] }, { "$ref": "tag.json#/x" }] } },
        },
        "$defs": { "grade": { "enum": ["B", "A"] } },
    });
    let publishes = [Action::Stdout(format!("{schema}\n").as_str().into())];
    let faults = scores(r#"{"core_version":"9.0.0","z":[{"reason":"A b.","a":1.5}],"title":"x"}"#)
        .and("schema.export:career.resume_score.v1", publishes.clone())
        .and("schema.bundle:career.resume_score.v1", publishes);
    let folder = CoreFolder::new();
    folder.capture(&folder.core(&small_release(), faults), "stored");
    let baseline = folder.read("stored/9.0.0.baseline.json");
    let lines = baseline.lines().map(|line| line.trim().trim_end_matches(','));
    let lines = lines.filter(|it| it.contains("resume_score.v1") || it.contains("core/score"));
    snapshot("baseline-format", &Vec::from_iter(lines).join("\n"));
}

#[test]
fn an_edited_case_is_counted_and_not_compared() {
    let (folder, release) = (CoreFolder::new(), small_release());
    let old = folder.capture(&folder.core(&release, scores(r#"{"score":1}"#)), "stored");
    let new = folder.core(&release, scores(r#"{"score":2}"#));
    for (from, to) in [("Ada", "Bea"), ("\"Ada\"", "\"Ada\", input.edit = [{ append = \" \" }]")] {
        folder.write("cases/score.toml", SCORE_CASE.replace(from, to));
        let diff = folder.diff(&old, &new);
        assert_eq!(diff.changes(), [""; 0]);
        assert_eq!(diff.answers["only_old"], json!(["core/score"]));
        assert_eq!(diff.answers["only_new"], json!(["core/score"]));
        let verdict = diff.text.lines().last().unwrap();
        assert!(verdict.contains("1 answer of the new Core"), "{verdict}");
    }
}

#[test]
fn a_renamed_case_is_still_compared() {
    let (folder, release) = (CoreFolder::new(), small_release());
    let old = folder.capture(&folder.core(&release, scores(r#"{"score":1}"#)), "stored");
    folder.write("cases/score.toml", SCORE_CASE.replace("core/score", "core/renamed"));
    let diff = folder.diff(&old, &folder.core(&release, scores(r#"{"score":2}"#)));
    assert_eq!(diff.changes(), [format!("behavioural answers {SCORE} /score")]);
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let folder = CoreFolder::new();
    let clean = folder.capture(&folder.core(&small_release(), Faults::default()), "clean");
    for name in ["9.0.0.json", "9.0.0.baseline.json"] {
        let text = folder.read(&format!("clean/{name}")).replace('\n', "\r\n");
        folder.write(&format!("saved/{name}"), format!("\u{feff}{text}\r\n"));
    }
    assert_eq!(folder.diff(&clean, "saved/9.0.0.json").text, folder.diff(&clean, &clean).text);
}

#[test]
fn a_release_file_alone_is_compared_as_far_as_it_goes() {
    let (folder, mut release) = (CoreFolder::new(), Release::newest());
    release.launcher.script = "bin/career.mjs".into();
    release.targets.swap(0, 1);
    folder.write("edited.json", json!(release).to_string());
    let diff = folder.diff(&release.version.to_string(), "edited.json");
    let launcher = format!("launcher {}", release.launcher.package);
    assert_eq!(
        diff.changes(),
        [format!("breaking {launcher} /script"), format!("cosmetic {launcher}")]
    );
    assert!(diff.text.ends_with("own schemas and answers\n"), "{}", diff.text);
}

#[test]
fn a_baseline_in_format_1_opens_and_says_that_the_effect_was_not_compared() {
    let (folder, release) = (CoreFolder::new(), small_release());
    let result =
        |score| format!(r#"{{"score":{score},"warnings":[{{"code":"a","message":"Be wary."}}]}}"#);
    let old = folder.capture(&folder.core(&release, scores(&result(1))), "stored");
    let mut baseline = folder.json("stored/9.0.0.baseline.json");
    let keep = |value: &mut serde_json::Value, names: &[&str]| {
        value.as_object_mut().unwrap().retain(|name, _| names.contains(&&**name));
    };
    keep(&mut baseline, &["version", "packaging_from", "schemas", "answers"]);
    baseline["format"] = json!(1);
    for answer in baseline["answers"].as_object_mut().unwrap().values_mut() {
        keep(answer, &["case", "operation", "ending", "bytes", "parts"]);
    }
    folder.write("stored/9.0.0.baseline.json", baseline.to_string());

    let diff = folder.diff(&old, &folder.core(&release, scores(&result(2))));
    assert_eq!(diff.changes(), [format!("behavioural answers {SCORE} /score")]);
    assert!(diff.text.lines().last().unwrap().contains("the effect on scores"), "{}", diff.text);
    assert!(folder.json("diff.json")["effect"].is_null());
}
