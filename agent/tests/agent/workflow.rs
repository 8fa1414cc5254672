//! A session that is used as intended.

use career_adapter::Operation;
use career_agent::{Application, Persistence, Settings, Tool};
use fake_career::{Action, Edit, Faults};
use serde_json::{Value, json};

use crate::world::*;

trials! {
    a_resume_goes_from_consent_to_a_variant,
    suggestions_and_replacements_are_reviewed_whole,
    every_section_keeps_the_warnings_and_the_label,
    raw_detail_is_cores_own_bytes,
    a_variant_is_made_from_the_resume_as_it_was_reviewed,
    context_fits_whatever_the_labels,
    the_likely_next_call_is_started_ahead,
    raw_tools_pass_documents_through_under_the_raw_limits,
}

async fn a_resume_goes_from_consent_to_a_variant() {
    let world = World::honest();
    let application = Application::new(Some("Tidewater"), None);
    let model = world.model(Settings { application, ..world.settings() });
    assert_eq!(model.ok(consent("approve")).await["consent"], "approved");

    let context = model.ok(json!({"command": "context"})).await;
    let resume = &context["resumes"][0]["handle"];
    let expected = json!({
        "schema_version": "pi.career.run_result.v1", "command": "context",
        "core_version": career_adapter::Release::default().version.to_string(),
        "persistence": "persistent", "consent": "approved",
        "resume_count": 1, "resumes_omitted": 0, "notices": 0,
        "resumes": [{"handle": resume, "label": "Inès Varga", "format": "markdown"}],
        "vacancy": {"handle": "vacancy:current", "label": "Senior Data Engineer"},
        "application": {"company": "Tidewater", "role": null},
    });
    assert_eq!(context, expected);

    for command in ["analyze", "match"] {
        let summary = model.ok(json!({"command": command, "handle": resume})).await;
        let whole = model.ok(detail(&summary["result"], "raw")).await["value"].take();
        for member in ["overall_score", "category_scores", "warnings"] {
            assert!(!whole[member].is_null() && summary[member] == whole[member], "{member}");
        }
    }
    let review = model.ok(variant_review(resume)).await;
    let place = json!([{"change_id": "change-0001", "section": "experience", "start_line": 11, "end_line": 11}]);
    assert_eq!((&review["retained_change_count"], &review["changes"]), (&json!(1), &place));
    let variant = model.ok(materialize(&review["review"], "change-0001")).await;
    assert_eq!(variant["selected_changes"], place);
    let document = model.ok(detail(&variant["variant"], "document")).await;
    assert_eq!(document["value"], RESUME.replace(OLD_LINE, NEW_LINE).replace("## ", "")[2..]);

    let processes = world.stage.journal().processes().unwrap();
    let catalogs = processes.iter().filter(|it| it.operation() == Some(&Operation::CoreOperations));
    assert_eq!((catalogs.count(), world.operations().len()), (1, 4));
}

async fn suggestions_and_replacements_are_reviewed_whole() {
    let world = World::honest();
    let (model, resume) = world.ready().await;
    let check = &model.ok(analyze(&resume)).await["improvement_actions"][0]["basis_check_id"];
    for (kind, text) in [("suggestion", "suggestion"), ("replacement", "proposed_replacement")] {
        let item = |target: &str| {
            json!({"basis_check_id": check, "start_line": 11, "end_line": 11, text: NEW_LINE,
                "source_target": target, "source_evidence": ["nightly loads"]})
        };
        let (command, list) = (format!("{kind}-review"), format!("{kind}s"));
        let payload = json!({&list: [item(OLD_LINE), item("not in the resume")]});
        let review =
            model.ok(json!({"command": command, "handle": resume, "payload": payload})).await;
        assert_eq!(review[&list][0][text], NEW_LINE);
        assert_eq!(review[format!("discarded_{list}")].as_array().unwrap().len(), 1);

        let mut one = detail(&review["review"], "changes");
        one["payload"]["item"] = format!("{kind}-0001").into();
        assert_eq!(model.ok(one.clone()).await["value"], review[&list][0]);
        one["payload"]["item"] = format!("{kind}-0002").into();
        assert_eq!(model.code(one).await, "result_not_found");

        let checks = model.ok(detail(&review["review"], "checks")).await["value"].take();
        let evidence = model.ok(detail(&review["review"], "evidence")).await["value"].take();
        let first = json!({"check_id": checks[0]["check_id"], "evidence": checks[0]["evidence"]});
        assert_eq!(evidence[0], first);
    }
}

async fn every_section_keeps_the_warnings_and_the_label() {
    let warning = Edit::Set("/warnings/-".into(), r#"{"code":"one_more"}"#.into());
    let world = World::new(Faults::on("resume.variant.review", [Action::Edit(warning)]));
    let (model, resume) = world.ready().await;
    let review = model.ok(variant_review(&resume)).await;
    let warnings = review["warnings"].to_string();
    assert!(warnings.contains("one_more"));
    for section in ["summary", "warnings", "checks", "evidence", "changes", "document", "raw"] {
        let reply = model.ok(detail(&review["review"], section)).await;
        assert_eq!(reply["authority"], "assisted_non_authoritative", "{section}");
        assert_eq!(reply.to_string().matches(&warnings).count(), 1, "{section}");
    }
}

async fn raw_detail_is_cores_own_bytes() {
    let odd = r#"{"z":12345678901234567890123, "z":1e999,"1":"\ud800\u00e9","#;
    let edit = Edit::Replace("{".into(), odd.into());
    let world = World::new(Faults::on("resume.analyze", [Action::Edit(edit)]));
    let (model, resume) = world.ready().await;
    let result = model.ok(analyze(&resume)).await["result"].take();
    let reply = model.0.run(detail(&result, "raw")).await.unwrap();
    assert!(reply.contains(&format!(r#""value":{odd}"#)), "{reply}");
}

async fn a_variant_is_made_from_the_resume_as_it_was_reviewed() {
    let world = World::honest();
    let (model, resume) = world.ready().await;
    let review = model.ok(variant_review(&resume)).await["review"].take();
    world.resumes.write("cv.md", "Someone else");
    let variant = model.ok(materialize(&review, "change-0001")).await["variant"].take();
    let document = model.ok(detail(&variant, "document")).await;
    assert_eq!(document["value"], RESUME.replace(OLD_LINE, NEW_LINE).replace("## ", "")[2..]);
    // The resume's handle, though, follows the file.
    assert_eq!(model.ok(variant_review(&resume)).await["retained_change_count"], 0);
}

async fn context_fits_whatever_the_labels() {
    for (character, listed) in [("x", 100), ("\"", 100), ("🦀", 44)] {
        let world = World::honest();
        for file in 0..120 {
            world.resumes.write(&format!("{file:03}.md"), format!("# {}", character.repeat(200)));
        }
        let context = world.ready().await.0.ok(json!({"command": "context"})).await;
        assert_eq!(context["resumes"].as_array().unwrap().len(), listed);
        assert_eq!(context["resumes_omitted"], 121 - listed);
    }
}

async fn the_likely_next_call_is_started_ahead() {
    let world = World::honest();
    let persistence = Persistence::Transient;
    let model = world.model(Settings { persistence, start_ahead: true, ..world.settings() });
    let resume = model.context().await;
    until(|| world.operations().len() == 1).await;
    model.ok(analyze(&resume)).await;
    until(|| world.operations().len() == 2).await;
    // `match` was expected. Its process must be ended without a document.
    model.ok(variant_review(&resume)).await;
    until(|| world.operations().len() == 4).await;
    model.0.reset();
    world.until_core_is_gone().await;

    let operations = world.operations();
    let fed = |it| !world.stage.journal().stdin(it).is_empty();
    let seen: Vec<_> =
        operations.iter().map(|it| (it.operation().unwrap().id(), fed(it))).collect();
    let expected = [
        ("resume.analyze", true),
        ("job.match", false),
        ("resume.variant.review", true),
        ("resume.variant.materialize", false),
    ];
    assert_eq!(seen, expected);
}

async fn raw_tools_pass_documents_through_under_the_raw_limits() {
    let world = World::new(Faults::on("resume.analyze", [Action::Edit(Edit::PadTo(50_001))]));
    let session = world.model(world.settings()).0;
    let call = async |tool, arguments| -> Value {
        let answer = session.call(tool, arguments).await;
        serde_json::from_str(&answer.unwrap_or_else(|error| error.to_json())).unwrap()
    };
    let with_text = |operation, schema| {
        let document = json!({"schema_version": schema, "text": RESUME});
        json!({"operation": operation, "input_json": document.to_string()})
    };
    let job = call(Tool::Job, with_text("normalize", "career.job_input.v1")).await;
    assert_eq!(job["schema_version"], "career.job_normalization.v1");
    let large = call(Tool::Resume, with_text("analyze", "career.resume_input.v1")).await;
    assert_eq!(large["code"], "result_too_large");
    let export = json!({"operation": "schema-export", "schema_id": "career.job_input.v1"});
    assert!(call(Tool::Discover, export).await["$id"].is_string());

    for (tool, arguments) in [
        (Tool::Discover, json!({"operation": "schema-export"})),
        (Tool::Discover, json!({"operation": "operations", "schema_id": "career.error.v1"})),
        (Tool::Job, with_text("analyze", "career.resume_input.v1")),
        (Tool::Resume, json!({"operation": "analyze", "input_json": "[]"})),
    ] {
        let error = call(tool, arguments).await;
        assert_eq!(error["schema_version"], "career.pi_error.v1");
        assert_eq!(error["code"], "invalid_request");
    }
}
