//! A fake whose answer to one request changes in one way.

use fake_career::{Action, Edit, Faults, ScriptedOutput};
use serde_json::{Value, json};

use crate::support::{CoreFolder, SCORE, scores, small_release, snapshot};

fn result() -> Value {
    json!({
        "core_version": "${version}",
        "score": 7,
        "checks": [{ "passed": true, "reason": "It is there." }, { "passed": true, "reason": "ok" }],
    })
}

fn edited(edits: &[(&str, Value)]) -> Faults {
    let mut result = result();
    for (pointer, value) in edits {
        match value {
            Value::Null => Edit::remove(&mut result, pointer).unwrap(),
            _ => Edit::set(&mut result, pointer, value.clone()).unwrap(),
        }
    }
    scores(&result.to_string().replace("${version}", &small_release().version.to_string()))
}

fn refuses(exit: i32, code: &str, field_path: &str, message: &str) -> Faults {
    let envelope = json!({
        "schema_version": "career.error.v1", "code": code, "message": message, "field_path": field_path,
    });
    let stderr = format!("{envelope}\n").as_str().into();
    Faults::on(
        SCORE,
        [Action::Answer(ScriptedOutput { stderr, exit, ..ScriptedOutput::default() })],
    )
}

/// Each row is a change, what two live Cores show of it, and what a baseline shows.
fn check(old: Faults, rows: Vec<(Faults, &str, &str)>) {
    let (folder, release) = (CoreFolder::new(), small_release());
    let old = folder.core(&release, old);
    let stored = folder.capture(&old, "stored");
    for (faults, live, with_baseline) in rows {
        let new = folder.core(&release, faults);
        for (old, expected) in [(&old, live), (&stored, with_baseline)] {
            let (kind, path) = expected.split_once(' ').unwrap_or((expected, ""));
            let expected = format!("{kind} answers {SCORE} {path}");
            assert_eq!(folder.diff(old, &new).changes(), [expected.trim_end()], "against {old}");
        }
    }
}

#[test]
fn a_changed_result_is_pointed_to() {
    let set = |pointer, value| edited(&[(pointer, value)]);
    check(
        edited(&[]),
        vec![
            (set("/score", json!(8)), "behavioural /score", "behavioural /score"),
            (set("/score", Value::Null), "breaking /score", "breaking /score"),
            (set("/grade", json!("A")), "additive /grade", "additive /grade"),
            (
                set("/checks/1/passed", json!(false)),
                "behavioural /checks/1/passed",
                "behavioural /checks",
            ),
            (set("/checks/1", Value::Null), "behavioural /checks", "behavioural /checks"),
            (
                set("/core_version", json!("1.2.3")),
                "behavioural /core_version",
                "behavioural /core_version",
            ),
        ],
    );
}

#[test]
fn a_sentence_is_cosmetic_but_a_label_is_not() {
    let set = |pointer, text: &str| edited(&[(pointer, text.into())]);
    check(
        edited(&[]),
        vec![
            (set("/checks/0/reason", "We saw it."), "cosmetic /checks/0/reason", "cosmetic"),
            (set("/checks/1/reason", "bad"), "behavioural /checks/1/reason", "behavioural /checks"),
        ],
    );
}

#[test]
fn a_result_that_is_lost_is_breaking() {
    check(
        edited(&[]),
        vec![
            (refuses(5, "source_text_empty", "text", "No."), "breaking", "breaking"),
            (scores("{\"score\":"), "breaking", "breaking"),
            (Faults::on(SCORE, [Action::Exit(101)]), "breaking", "breaking"),
        ],
    );
}

#[test]
fn an_error_is_its_status_code_and_place_but_not_its_message() {
    check(
        refuses(5, "source_text_empty", "text", "No."),
        vec![
            (refuses(5, "source_text_empty", "text", "Never."), "cosmetic", "cosmetic"),
            (refuses(4, "source_text_empty", "text", "No."), "breaking", "breaking"),
            (refuses(5, "source_line_too_long", "text", "No."), "breaking", "breaking"),
            (refuses(5, "source_text_empty", "input", "No."), "breaking", "breaking"),
            (edited(&[]), "additive", "additive"),
        ],
    );
}

#[test]
fn text_is_wording_apart_from_its_figures() {
    let (folder, release) = (CoreFolder::new(), small_release());
    let case = folder.read("cases/score.toml").replace("call = {", "call = { format = \"text\",");
    folder.write("cases/score.toml", &case);
    let old = folder.capture(&folder.core(&release, scores("Score: 7/10")), "stored");
    for (text, kind) in [("You scored 7 of 10", "cosmetic"), ("Score: 8/10", "behavioural")] {
        let changes = folder.diff(&old, &folder.core(&release, scores(text))).changes();
        assert_eq!(changes, [format!("{kind} answers {SCORE}")]);
    }
}

#[test]
fn a_change_in_every_item_is_told_once_and_stays_text() {
    let (folder, release) = (CoreFolder::new(), small_release());
    let new = edited(&[
        ("/checks/0/passed", json!(false)),
        ("/checks/1/passed", json!(false)),
        ("/checks/0/reason", json!("It is \u{202e}gone.")),
        ("/\u{1b}[2J", json!(1)),
        ("/score", Value::Null),
    ]);
    let diff = folder.diff(&folder.core(&release, edited(&[])), &folder.core(&release, new));
    let compared = format!("{} answers", diff.answers["compared"]);
    snapshot("diff-of-live-cores", &diff.text.replace(&compared, "N answers"));
}
