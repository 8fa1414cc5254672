//! Nothing that a host may log holds private text.

use career_adapter::Operation;
use fake_career::{Action, Faults, ScriptedOutput};
use serde_json::json;

use crate::fixture::{CANARY, Fixture, analyze};

#[test_support::test]
async fn debug_shows_no_document_result_or_setting() {
    let fixture = Fixture::honest();
    let environment = fixture.environment("bin").with("HOME", CANARY);
    let builder = fixture.builder("bin").environment(environment.clone()).package_root(CANARY);
    let builder = builder.registry(format!("http://user:{CANARY}@127.0.0.1:9/"));
    let career = builder.clone().build();
    let standby = career.start_ahead(Operation::ResumeAnalyze).await.unwrap();
    let output = career.call(analyze()).await.unwrap();
    assert!(output.as_str().contains(CANARY));

    let logged = format!("{:?}", (analyze(), output, standby, career, builder, environment));
    assert!(!logged.contains(CANARY), "{logged}");
}

#[test_support::test]
async fn an_error_prints_none_of_cores_words() {
    let envelope = json!({
        "schema_version": "career.error.v1",
        "code": "source_text_empty",
        "message": CANARY,
        "field_path": CANARY,
    });
    let reply = ScriptedOutput {
        stderr: envelope.to_string().as_str().into(),
        exit: 4,
        ..ScriptedOutput::default()
    };
    let fixture = Fixture::new(Faults::on("resume.analyze", [Action::Answer(reply)]));
    let error = fixture.career().call(analyze()).await.unwrap_err();

    let nested = error.career_error().unwrap();
    assert_eq!((nested.message(), nested.field_path()), (CANARY, Some(CANARY)));
    let logged = format!("{error} {error:#} {error:?} {error:#?} {nested:?}");
    assert!(!logged.contains(CANARY), "{logged}");
}
