//! A session that is used as intended.

use career_adapter::Operation;
use career_agent::{Application, Persistence, Settings, Tool};
use fake_career::{Action, Edit, Faults};
use serde_json::{Value, json};

use crate::fixture::*;

#[test_support::test]
async fn a_resume_goes_from_consent_to_a_variant() {
    let fixture = Fixture::honest();
    let application = Application::new(Some("Tidewater"), None);
    let model = fixture.model(Settings { application, ..fixture.settings() });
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
    assert_eq!(document["value"], RESUME.replace(OLD_LINE, NEW_LINE));

    let processes = fixture.stage.journal().processes().unwrap();
    let catalogs = processes.iter().filter(|it| it.operation() == Some(&Operation::CoreOperations));
    assert_eq!((catalogs.count(), fixture.operations().len()), (1, 4));
}

#[test_support::test]
async fn suggestions_and_replacements_are_reviewed_whole() {
    let fixture = Fixture::honest();
    let (model, resume) = fixture.ready().await;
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

#[test_support::test]
async fn every_section_keeps_the_warnings_and_the_label() {
    let warning = Edit::Set("/warnings/-".into(), r#"{"code":"one_more"}"#.into());
    let fixture = Fixture::new(Faults::on("resume.variant.review", [Action::Edit(warning)]));
    let (model, resume) = fixture.ready().await;
    let review = model.ok(variant_review(&resume)).await;
    let warnings = review["warnings"].to_string();
    assert!(warnings.contains("one_more"));
    for section in ["summary", "warnings", "checks", "evidence", "changes", "document", "raw"] {
        let reply = model.ok(detail(&review["review"], section)).await;
        assert_eq!(reply["authority"], "assisted_non_authoritative", "{section}");
        assert_eq!(reply.to_string().matches(&warnings).count(), 1, "{section}");
    }
}

#[test_support::test]
async fn raw_detail_is_cores_own_bytes() {
    let odd = r#"{"z":12345678901234567890123, "z":1e999,"1":"\ud800\u00e9","#;
    let edit = Edit::Replace("{".into(), odd.into());
    let fixture = Fixture::new(Faults::on("resume.analyze", [Action::Edit(edit)]));
    let (model, resume) = fixture.ready().await;
    let result = model.ok(analyze(&resume)).await["result"].take();
    let reply = model.0.run(detail(&result, "raw")).await.unwrap();
    assert!(reply.contains(&format!(r#""value":{odd}"#)), "{reply}");
}

#[test_support::test]
async fn a_variant_is_made_from_the_resume_as_it_was_reviewed() {
    let fixture = Fixture::honest();
    let (model, resume) = fixture.ready().await;
    let review = model.ok(variant_review(&resume)).await["review"].take();
    fixture.resumes.write("cv.md", "Someone else");
    let variant = model.ok(materialize(&review, "change-0001")).await["variant"].take();
    let document = model.ok(detail(&variant, "document")).await;
    assert_eq!(document["value"], RESUME.replace(OLD_LINE, NEW_LINE));
    // The resume's handle, though, follows the file.
    assert_eq!(model.ok(variant_review(&resume)).await["retained_change_count"], 0);
}

#[test_support::test]
async fn context_fits_whatever_the_labels() {
    for (character, listed) in [("x", 100), ("\"", 100), ("𠮷", 44)] {
        let fixture = Fixture::honest();
        for file in 0..120 {
            fixture.resumes.write(&format!("{file:03}.md"), format!("# {}", character.repeat(200)));
        }
        let context = fixture.ready().await.0.ok(json!({"command": "context"})).await;
        assert_eq!(context["resumes"].as_array().unwrap().len(), listed);
        assert_eq!(context["resumes_omitted"], 121 - listed);
    }
}

#[test_support::test]
async fn the_likely_next_call_is_started_ahead() {
    let fixture = Fixture::honest();
    let persistence = Persistence::Transient;
    let model = fixture.model(Settings { persistence, start_ahead: true, ..fixture.settings() });
    let resume = model.context().await;
    until(|| fixture.operations().len() == 1).await;
    model.ok(analyze(&resume)).await;
    until(|| fixture.operations().len() == 2).await;
    // `match` was expected. Its process must be ended without a document.
    model.ok(variant_review(&resume)).await;
    until(|| fixture.operations().len() == 4).await;
    model.0.reset();
    fixture.until_core_is_gone().await;

    let operations = fixture.operations();
    let fed = |it| !fixture.stage.journal().stdin(it).is_empty();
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

#[test_support::test]
async fn raw_tools_pass_documents_through_under_the_raw_limits() {
    let fixture = Fixture::new(Faults::on("resume.analyze", [Action::Edit(Edit::PadTo(50_001))]));
    let session = fixture.model(fixture.settings()).0;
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

#[test_support::test]
async fn a_model_sets_and_reads_the_vacancy_and_reads_a_resume() {
    let fixture = Fixture::honest();
    let (model, resume) = fixture.ready().await;
    let read = async |handle: &Value| model.ok(json!({"command": "read", "handle": handle})).await;
    let lines = read(&resume).await["text"].take();
    assert!(lines.as_str().unwrap().starts_with("1|Inès Varga\n2|"));
    assert!(lines.as_str().unwrap().contains(&format!("\n11|{OLD_LINE}\n")));

    let current = json!("vacancy:current");
    assert_eq!(model.ok(vacancy("# Baker\r\n**Bread**")).await["vacancy"]["label"], "Baker");
    assert_eq!(read(&current).await["text"], "1|Baker\n2|Bread\n");
    // The review quotes the first vacancy, which is gone.
    assert_eq!(model.ok(variant_review(&resume)).await["retained_change_count"], 0);

    let file = fixture.home.path.join("vacancy.txt");
    for text in [file.to_str().unwrap(), "vacancy.txt", "https://jobs.example/1", " "] {
        assert_eq!(model.code(vacancy(text)).await, "invalid_request", "{text}");
    }
    assert_eq!(model.code(vacancy(&"x".repeat(2_001))).await, "career_cli_error");
    assert_eq!(read(&current).await["label"], "Baker");
    let in_a_string = json!({"text": VACANCY}).to_string();
    model.ok(json!({"command": "vacancy", "payload": in_a_string})).await;
    assert_eq!(model.ok(variant_review(&resume)).await["retained_change_count"], 1);
}

#[test_support::test]
async fn a_discarded_change_says_which_line_or_quote_was_wrong() {
    let fixture = Fixture::honest();
    let (model, resume) = fixture.ready().await;
    for (member, value, reason) in [
        ("end_line", json!(12), "original_text is lines 11 to 11, not 11 to 12."),
        ("original_text", json!("nightly loads"), &format!("Line 11 is: {OLD_LINE}")),
        ("resume_evidence", json!(["SQL", "Rust"]), "resume_evidence[1] is not in that document"),
        ("vacancy_evidence", json!(["Git"]), "vacancy_evidence[0] is not in that document"),
        ("proposed_text", json!(OLD_LINE), "The new text equals the old."),
    ] {
        let mut request = variant_review(&resume);
        request["payload"]["changes"][0][member] = value;
        let review = model.ok(request).await;
        let discarded = &review["discarded_changes"];
        assert!(discarded[0]["reason"].as_str().unwrap().contains(reason), "{discarded}");
        let summary = model.ok(detail(&review["review"], "summary")).await;
        assert_eq!(summary["value"]["discarded_changes"], *discarded);
    }
}

#[test_support::test]
async fn a_long_text_comes_in_parts_with_nothing_left_out() {
    let fixture = Fixture::honest();
    let (model, resume) = fixture.ready().await;
    let text = format!("{RESUME}{}", format!("{}\n", "🦀\"é".repeat(50)).repeat(300));
    fixture.resumes.write("cv.md", &text);
    let joined = async |mut request: Value| {
        let mut text = String::new();
        for part in 1.. {
            request["payload"]["part"] = part.into();
            let json = model.0.run(request.clone()).await.unwrap();
            let reply: Value = serde_json::from_str(&json).unwrap();
            assert!(json.len() <= 50_000 && reply["complete"] != true);
            assert_eq!(reply["warnings"].is_array(), request["payload"]["section"] == "document");
            text += reply["text"].as_str().unwrap();
            if reply["parts"] == part {
                request["payload"]["part"] = (part + 1).into();
                assert!(part > 1 && model.code(request).await == "invalid_request");
                break;
            }
        }
        text
    };
    let numbered = joined(json!({"command": "read", "handle": resume})).await;
    let lines = numbered.lines().map(|line| line.split_once('|').unwrap().1);
    assert!(lines.eq(text.lines().map(|line| line.trim_start_matches(['#', ' ']))));

    let review = model.ok(variant_review(&resume)).await["review"].take();
    let variant = model.ok(materialize(&review, "change-0001")).await["variant"].take();
    assert_eq!(joined(detail(&variant, "document")).await, text.replace(OLD_LINE, NEW_LINE));
    let raw: Value = serde_json::from_str(&joined(detail(&variant, "raw")).await).unwrap();
    assert_eq!(raw["schema_version"], "career.resume_variant.v1");
}

#[test_support::test]
async fn no_schema_has_what_some_hosts_refuse() {
    for tool in Tool::ALL {
        let schema = Value::from(tool.input_schema()).to_string();
        for refused in ["$ref", "anyOf", "oneOf", "allOf", r#""type":["#, "null", r#":true"#] {
            assert!(!schema.contains(refused), "{schema}");
        }
    }
}
