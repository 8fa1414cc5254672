//! Calls that fail, and what they leave behind.

use career_agent::{Persistence, Settings};
use fake_career::{Action, Bytes, Edit, Faults};
use serde_json::json;

use crate::fixture::*;

#[test_support::test]
async fn nothing_private_is_shown_before_consent_and_context() {
    let fixture = Fixture::honest();
    let (_, resume) = fixture.ready().await;
    let model = fixture.model(fixture.settings());
    for (state, code) in
        [("consent_required", "consent_required"), ("declined", "consent_declined")]
    {
        let context = model.ok(json!({"command": "context"})).await;
        assert_eq!((&context["consent"], &context["resumes"]), (&json!(state), &json!([])));
        assert!(context.get("vacancy").is_none());
        assert_eq!(model.code(analyze(&resume)).await, code);
        // Consent is looked at before the handle and the payload.
        for command in ["detail", "read", "vacancy", "save"] {
            assert_eq!(model.code(json!({"command": command})).await, code);
        }
        let read_vacancy = json!({"command": "read", "handle": "vacancy:current"});
        assert_eq!(model.code(read_vacancy).await, code);
        model.ok(consent("decline")).await;
    }
    model.ok(consent("approve")).await;
    assert_eq!(model.code(analyze(&resume)).await, "context_required");
    assert!(fixture.operations().is_empty());
}

#[test_support::test]
async fn a_malformed_request_starts_nothing_and_is_not_repeated() {
    let fixture = Fixture::honest();
    let (model, resume) = fixture.ready().await;
    let review = model.ok(variant_review(&resume)).await["review"].take();
    let with = |command, handle, payload| json!({"command": command, "handle": handle, "payload": payload});
    let mut extra_member = variant_review(&resume);
    extra_member["payload"]["changes"][0]["CANARY"] = 1.into();
    for request in [
        json!(["context", null, null]),
        json!({"command": "CANARY"}),
        json!({"command": "context", "CANARY": 1}),
        json!({"command": "context", "handle": resume}),
        json!({"command": "analyze"}),
        analyze(&json!("CANARY")),
        analyze(&json!("vacancy:current")),
        consent("approve"),
        with("analyze", &resume, json!("CANARY")),
        with("suggestion-review", &resume, json!(r#"{"suggestions": [], "CANARY": 1}"#)),
        with("replacement-review", &resume, json!({"suggestions": []})),
        with("materialize", &review, json!([["change-0001"]])),
        with("detail", &review, json!({"section": "CANARY"})),
        with("detail", &review, json!({"section": "changes", "item": "CANARY-0001"})),
        with("detail", &review, json!({"section": "raw", "item": "change-0001"})),
        extra_member,
    ] {
        let error = model.error(request.clone()).await;
        assert_eq!(error["schema_version"], "pi.career.run_error.v1", "{request}");
        assert_eq!(error["code"], "invalid_request", "{request}");
        assert!(!error.to_string().contains("CANARY"), "{error}");
    }
    assert_eq!(fixture.operations().len(), 1);
    model.ok(detail(&review, "summary")).await;
}

#[test_support::test]
async fn a_handle_must_be_live_and_of_the_right_kind() {
    let fixture = Fixture::honest();
    let (model, resume) = fixture.ready().await;
    let result = model.ok(analyze(&resume)).await["result"].take();
    let review = model.ok(variant_review(&resume)).await["review"].take();
    assert_eq!(model.code(analyze(&result)).await, "resume_not_found");
    assert_eq!(model.code(detail(&resume, "raw")).await, "result_not_found");
    assert_eq!(model.code(materialize(&result, "change-0001")).await, "review_not_found");
    assert_eq!(model.code(materialize(&review, "change-0002")).await, "selection_invalid");
    std::fs::remove_file(fixture.resumes.path.join("cv.md")).unwrap();
    assert_eq!(model.code(analyze(&resume)).await, "resume_not_found");
}

#[test_support::test]
async fn without_a_vacancy_nothing_is_matched() {
    let fixture = Fixture::honest();
    let persistence = Persistence::Transient;
    let model = fixture.model(Settings { vacancy: None, persistence, ..fixture.settings() });
    let resume = model.context().await;
    for command in ["match", "variant-review"] {
        assert_eq!(
            model.code(json!({"command": command, "handle": resume})).await,
            "vacancy_not_found"
        );
    }
}

#[test_support::test]
async fn cores_own_refusal_is_passed_on() {
    let fixture = Fixture::honest();
    let (model, resume) = fixture.ready().await;
    fixture.resumes.write("cv.md", "x".repeat(2_001));
    let error = model.error(analyze(&resume)).await;
    assert_eq!(error["schema_version"], "career.pi_error.v1");
    assert_eq!(error["career_error"]["code"], "source_line_too_long");
}

#[test_support::test]
async fn a_failed_call_evicts_nothing() {
    let set = |pointer: &str, json: Bytes| Action::Edit(Edit::Set(pointer.into(), json));
    let failures = [
        (set("/schema_version", r#""career.job_match.v1""#.into()), "managed_result_invalid"),
        (Action::Edit(Edit::Remove("/checks".into())), "managed_result_invalid"),
        (set("/warnings", "null".into()), "managed_result_invalid"),
        (
            set("/warnings/-", format!("{:?}", "w".repeat(50_000)).as_str().into()),
            "detail_too_large",
        ),
        (Action::Exit(9), "cli_failure"),
    ];
    let unlabelled = [Action::Edit(Edit::Remove("/authority".into()))];
    let mut faults = Faults::on("resume.variant.review", unlabelled);
    for ((action, _), turn) in failures.iter().zip(17..) {
        faults = faults.and(&format!("resume.analyze#{turn}"), [action.clone()]);
    }
    let fixture = Fixture::new(faults);
    let (model, resume) = fixture.ready().await;
    let oldest = model.ok(analyze(&resume)).await["result"].take();
    for _ in 1..16 {
        model.ok(analyze(&resume)).await;
    }
    for (_, code) in failures {
        assert_eq!(model.code(analyze(&resume)).await, code);
    }
    assert_eq!(model.code(variant_review(&resume)).await, "managed_result_invalid");
    model.ok(detail(&oldest, "summary")).await;
    model.ok(analyze(&resume)).await;
    assert_eq!(model.code(detail(&oldest, "summary")).await, "result_not_found");
}

#[test_support::test]
async fn a_reply_may_have_exactly_50000_bytes() {
    let raw_reply = async |result_bytes| {
        let fixture =
            Fixture::new(Faults::on("resume.analyze", [Action::Edit(Edit::PadTo(result_bytes))]));
        let (model, resume) = fixture.ready().await;
        model.0.run(detail(&model.ok(analyze(&resume)).await["result"], "raw")).await
    };
    let framing = raw_reply(40_000).await.unwrap().len() - 40_000;
    assert_eq!(raw_reply(50_000 - framing).await.unwrap().len(), 50_000);
    assert!(raw_reply(50_001 - framing).await.unwrap().contains(r#""complete":false,"part":1,"#));
}
