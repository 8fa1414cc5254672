//! What a reset, a decline and a cancellation do to a session.

use career_agent::{Step, Tool, UserAnswer};
use fake_career::{Action, Faults};
use serde_json::json;

use crate::fixture::*;

#[test_support::test]
async fn a_reset_forgets_consent_context_and_handles() {
    let fixture = Fixture::honest();
    let model = fixture.model(fixture.settings());
    model.ok(consent("approve")).await;
    let resume = model.context().await;
    let summary = detail(&model.ok(analyze(&resume)).await["result"], "summary");
    model.0.reset();
    assert_eq!(model.code(summary.clone()).await, "consent_required");
    model.ok(consent("approve")).await;
    assert_eq!(model.code(summary.clone()).await, "context_required");
    assert_eq!(model.context().await, resume);
    assert_eq!(model.code(summary).await, "result_not_found");
}

#[test_support::test]
async fn no_call_from_before_a_reset_reaches_the_next_conversation() {
    let fixture = Fixture::honest();
    let model = fixture.model(fixture.settings());
    let calls = [
        model.0.call(Tool::Run, consent("approve")),
        model.0.call(Tool::Run, consent("decline")),
        model.0.call(Tool::Run, json!({"command": "context"})),
        model.0.call(Tool::Discover, json!({"operation": "capabilities"})),
    ];
    model.0.reset();
    for call in calls {
        assert!(call.await.unwrap_err().to_json().contains("session_changed"));
    }
    assert_eq!(model.ok(json!({"command": "context"})).await["consent"], "consent_required");
}

#[test_support::test]
async fn a_decline_ends_a_running_call() {
    let fixture = Fixture::new(Faults::on("resume.analyze", [Action::Hang]));
    let model = fixture.model(fixture.settings());
    model.ok(consent("approve")).await;
    let resume = model.context().await;
    let decline = async {
        fixture.until_core_waits().await;
        model.ok(consent("decline")).await
    };
    let (code, declined) = tokio::join!(model.code(analyze(&resume)), decline);
    assert_eq!((code, &declined["consent"]), (json!("session_changed"), &json!("declined")));
    fixture.until_core_is_gone().await;
}

#[test_support::test]
async fn a_call_that_has_its_answer_at_a_reset_stores_nothing() {
    let fixture = Fixture::new(Faults::on(
        "resume.analyze",
        [Action::ReadStdin, Action::WaitFor("go".into())],
    ));
    let (model, resume) = fixture.ready().await;
    let mut call = Box::pin(model.code(analyze(&resume)));
    tokio::select! {
        _ = &mut call => panic!("Core has not answered yet"),
        () = fixture.until_core_waits() => {}
    }
    // Core finishes, and a new conversation begins, before the call is next polled.
    fixture.stage.journal().open_gate("go").unwrap();
    fixture.until_core_is_gone().await;
    model.0.reset();
    model.context().await;
    assert_eq!(call.await, "session_changed");
}

#[test_support::test]
async fn dropping_a_call_ends_its_core() {
    let fixture =
        Fixture::new(Faults::on("resume.analyze#1", [Action::IgnoreSigterm, Action::Hang]));
    let (model, resume) = fixture.ready().await;
    tokio::select! {
        _ = model.0.run(analyze(&resume)) => panic!("Core hangs"),
        () = fixture.until_core_waits() => {}
    }
    fixture.until_core_is_gone().await;
    model.ok(analyze(&resume)).await;
}

#[test_support::test]
async fn consent_can_be_withdrawn_without_a_core() {
    let fixture = Fixture::honest();
    std::fs::remove_file(&fixture.core).unwrap();
    let model = fixture.model(fixture.settings());
    assert_eq!(model.code(json!({"command": "context"})).await, "missing_executable");
    assert_eq!(model.ok(consent("decline")).await["consent"], "declined");
}

#[test_support::test]
async fn an_answer_that_comes_after_a_reset_approves_nothing() {
    let fixture = Fixture::honest();
    let model = fixture.model(fixture.settings());
    let step = model.0.call_or_ask(Tool::Run, consent("approve")).await.unwrap();
    let Step::Ask(question) = step else { panic!("the user must be asked") };
    model.0.reset();
    let error = model.0.answer(question, UserAnswer::Yes).await.unwrap_err();
    assert!(error.to_json().contains("session_changed"));
    assert_eq!(model.ok(json!({"command": "context"})).await["consent"], "consent_required");
}
