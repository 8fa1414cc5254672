//! `save`, which writes a variant to a new file.

use std::fs;

use career_agent::{Persistence, Settings, Step, Tool, UserAnswer};
use serde_json::{Value, json};

use crate::fixture::*;

/// A model that has materialized a variant of the library's first resume, and the reply to that.
async fn with_variant(fixture: &Fixture, settings: Settings) -> (Model, Value) {
    let model = fixture.model(Settings { persistence: Persistence::Transient, ..settings });
    let review = model.ok(variant_review(&model.context().await)).await;
    let variant = model.ok(materialize(&review["review"], "change-0001")).await;
    (model, variant)
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(&folder.path).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test_support::test]
async fn only_the_users_yes_saves_and_the_file_is_never_an_original() {
    let fixture = Fixture::honest();
    let (model, variant) = with_variant(&fixture, fixture.settings()).await;
    let request = json!({"command": "save", "handle": variant["variant"]});
    let path = fixture.resumes.path.join("variants").join("cv-for-senior-data-engineer.md");
    let answer = async |answer| {
        let step = model.0.call_or_ask(Tool::Run, request.clone()).await.unwrap();
        let Step::Ask(question) = step else { panic!("the user must be asked") };
        assert!(question.text().contains(path.to_str().unwrap()), "{}", question.text());
        assert_eq!(names(&fixture.resumes), ["cv.md"]);
        model.0.answer(question, answer).await.unwrap_or_else(|error| error.to_json())
    };
    assert!(answer(UserAnswer::No).await.contains("save_declined"));
    assert!(answer(UserAnswer::Dismissed).await.contains("save_declined"));
    assert!(answer(UserAnswer::CannotAsk).await.contains("save_unavailable"));
    assert!(answer(UserAnswer::Yes).await.contains(r#""file_name":"cv-for-senior"#));

    assert_eq!(fs::read_to_string(&path).unwrap(), RESUME.replace(OLD_LINE, NEW_LINE));
    assert_eq!(
        fixture.resumes.notices().await,
        ["cv-for-senior-data-engineer.md: assisted_variant"]
    );
    assert_eq!(model.ok(json!({"command": "context"})).await["resume_count"], 1);
}

#[test_support::test]
async fn no_file_is_replaced_or_covered_by_a_new_mark() {
    let fixture = Fixture::honest();
    fixture.resumes.write("Letter.odt", "mine");
    let variants_folder = Some(fixture.resumes.path.clone());
    let settings = Settings { variants_folder, save_without_asking: true, ..fixture.settings() };
    let (model, variant) = with_variant(&fixture, settings).await;
    let variant = &variant["variant"];
    for name in ["cv", "CV.md", "letter"] {
        assert_eq!(model.code(save(variant, name)).await, "save_name_taken", "{name}");
    }
    for name in ["../cv", "sub/cv", ""] {
        assert_eq!(model.code(save(variant, name)).await, "invalid_request", "{name}");
    }

    // The name is taken while the user is deciding.
    let step = model.0.call_or_ask(Tool::Run, save(variant, "late")).await.unwrap();
    let Step::Ask(question) = step else { panic!("the user must be asked") };
    fixture.resumes.write("late.txt", "mine");
    let error = model.0.answer(question, UserAnswer::Yes).await.unwrap_err();
    assert!(error.to_json().contains("save_name_taken"));

    assert_eq!(model.ok(save(variant, "new.md")).await["file_name"], "new.md");
    assert_eq!(
        names(&fixture.resumes),
        ["Letter.odt", "cv.md", "late.txt", "new.md", "new.pi-career.json"]
    );
    assert_eq!(fs::read_to_string(fixture.resumes.path.join("cv.md")).unwrap(), RESUME);
}

#[test_support::test]
async fn a_variant_of_a_pdf_is_plain_text_and_says_so() {
    let fixture = Fixture::honest();
    fs::remove_file(fixture.resumes.path.join("cv.md")).unwrap();
    fixture.resumes.write("cv.pdf", crate::pdf::one_page());
    let persistence = Persistence::Transient;
    let model =
        fixture.model(Settings { persistence, save_without_asking: true, ..fixture.settings() });
    let resume = model.context().await;
    let read = model.ok(json!({"command": "read", "handle": resume})).await;
    let line = &read["text"].as_str().unwrap().lines().next().unwrap()["1|".len()..];
    let changes = json!([{"section": "other", "start_line": 1, "end_line": 1, "original_text": line,
        "proposed_text": NEW_LINE, "resume_evidence": [line], "vacancy_evidence": ["Airflow"]}]);
    let request =
        json!({"command": "variant-review", "handle": resume, "payload": {"changes": changes}});
    let variant = model.ok(materialize(&model.ok(request).await["review"], "change-0001")).await;
    assert!(variant["layout_note"].as_str().unwrap().contains("layout is lost"));
    assert_eq!(model.ok(save(&variant["variant"], "new")).await["file_name"], "new.txt");
}
