//! `career-agent pi`, with the test in the relay's place. `pi/tests` has the real Pi.

use std::fs;

use fake_career::{Action, Faults};
use serde_json::{Value, json};

use crate::{fixture::*, mcp::Client};

/// A relay that keeps what it is asked to show and to append.
struct Relay {
    pipes: Client,
    entries: Vec<Value>,
    /// Every dialog, notice and card since the last call began.
    shown: String,
}

impl Relay {
    async fn start(fixture: &Fixture, mode: &str, entries: &[Value]) -> Self {
        let mut pipes = Client::spawn(fixture.program(&["pi"]));
        pipes.send(json!({"type": "start", "id": "s", "mode": mode, "is_saved": true, "entries": entries})).await;
        assert_eq!(pipes.receive().await["type"], "started");
        Self { pipes, entries: entries.to_vec(), shown: String::new() }
    }

    /// A relay whose user has set up the library.
    async fn set_up(fixture: &Fixture) -> Self {
        let mut relay = Self::start(fixture, "rpc", &[]).await;
        let folder = format!("'{}'", fixture.resumes.path.display());
        relay.command("career-setup", &["Add a resume folder", &folder, "Done"]).await;
        relay
    }

    /// Each of `answers` is typed into a dialog, or starts the option to choose. `""` closes it.
    async fn call(&mut self, call: Value, answers: &[&str]) -> Value {
        self.shown.clear();
        self.pipes.send(json!({"type": "call", "id": "c", "call": call})).await;
        let mut answers = answers.iter();
        loop {
            let mut message = self.pipes.receive().await;
            self.shown += &message.to_string();
            match message["type"].as_str().unwrap() {
                "done" => {
                    assert_eq!(answers.next(), None, "{}", self.shown);
                    return message["result"].take();
                }
                "append_entry" => self.entries.push(message["entry"].take()),
                "dialog" => {
                    let answer = *answers.next().unwrap_or_else(|| panic!("{message}"));
                    let is_wanted = |option: &&Value| option.as_str().unwrap().starts_with(answer);
                    let value = match message["dialog"]["options"].as_array() {
                        _ if answer.is_empty() => Value::Null,
                        Some(options) => options
                            .iter()
                            .find(is_wanted)
                            .unwrap_or_else(|| panic!("{message}"))
                            .clone(),
                        None => answer.into(),
                    };
                    self.pipes
                        .send(json!({"type": "answer", "id": message["id"], "value": value}))
                        .await;
                }
                _ => {}
            }
        }
    }

    async fn command(&mut self, line: &str, answers: &[&str]) -> &str {
        let (name, text) = line.split_once(' ').unwrap_or((line, ""));
        self.call(json!({"kind": "command", "name": name, "text": text}), answers).await;
        &self.shown
    }

    async fn run(&mut self, arguments: Value, answers: &[&str]) -> Value {
        let result = self.call(tool(arguments), answers).await;
        serde_json::from_str(result["error"].as_str().or(result["reply"]["text"].as_str()).unwrap())
            .unwrap()
    }

    async fn context(&mut self, answers: &[&str]) -> Value {
        self.run(json!({"command": "context"}), answers).await
    }
}

fn tool(arguments: Value) -> Value {
    json!({"kind": "tool", "name": "career_run", "arguments": arguments})
}

#[test_support::test]
async fn the_entries_of_the_first_format_restore_a_conversation() {
    let fixture = Fixture::honest();
    let mut relay = Relay::set_up(&fixture).await;
    relay.command("career-application", &["Yes", "Tidewater", "Engineer"]).await;
    relay.command("career-application", &["Mark it as applied"]).await;
    relay.context(&[]).await;
    relay.run(vacancy("Baker\nBread"), &[]).await;
    let application =
        |status| json!({"company": "Tidewater", "role": "Engineer", "status": status});
    let mut entries = vec![
        json!({"kind": "consent", "granted": true}),
        json!({"kind": "application", "application": application("preparing")}),
        json!({"kind": "application", "application": application("applied")}),
        json!({"kind": "vacancy", "text": "Baker\nBread"}),
    ];
    assert_eq!(relay.entries, entries);

    entries.push(json!({"kind": "from a later version"}));
    let mut resumed = Relay::start(&fixture, "rpc", &entries).await;
    let context = resumed.context(&[]).await;
    assert_eq!(
        (&context["vacancy"]["label"], &context["application"]),
        (&json!("Baker"), &application("applied"))
    );
    assert_eq!(resumed.entries, entries);

    resumed.command("career-setup", &["Withdraw consent", "Done"]).await;
    let mut resumed = Relay::start(&fixture, "rpc", &resumed.entries).await;
    assert_eq!(resumed.context(&[]).await["consent"], "declined");
    resumed.run(consent("approve"), &["Yes"]).await;
    let context = resumed.context(&[]).await;
    assert!(
        context["resume_count"] == 1
            && context["vacancy"].is_null()
            && context["application"].is_null()
    );
}

#[test_support::test]
async fn nothing_private_is_kept_without_the_users_yes() {
    let fixture = Fixture::honest();
    let mut relay = Relay::set_up(&fixture).await;
    for command in ["career-analyze", "career-workbench", "career-vacancy", "career-application"] {
        assert!(!relay.command(command, &[""]).await.contains("Varga"));
    }
    assert_eq!(relay.context(&[""]).await["consent"], "consent_required");
    assert_eq!(relay.run(consent("approve"), &["No"]).await["consent"], "declined");
    assert!(relay.command("career-library status", &[]).await.contains("Inès Varga"));
    assert_eq!(relay.entries, [json!({"kind": "consent", "granted": false})]);
    assert!(fixture.operations().is_empty());
}

#[test_support::test]
async fn the_commands_lead_from_a_vacancy_to_a_saved_file() {
    let fixture = Fixture::honest();
    fixture.resumes.write("a\u{9b}2J.txt", "Baker");
    let mut relay = Relay::set_up(&fixture).await;
    assert!(relay.command("career-match", &[]).await.contains("There is no vacancy"));
    assert!(
        relay
            .command("career-vacancy", &["Yes", "Read it", "vacancy.txt"])
            .await
            .contains("Airflow")
    );
    let too_long = "x".repeat(2_001);
    let answers = ["Paste", "https://jobs.example/1", &too_long, ""];
    let refused = relay.command("career-vacancy", &answers).await;
    for expected in ["No address is opened", "source_line_too_long", &too_long] {
        assert!(refused.contains(expected), "{refused}");
    }
    let ranking =
        relay.command("career-match", &["Match all 2", "Explain the score of Inès"]).await;
    assert!(ranking.contains("Kafka") && !ranking.contains('\u{9b}'), "{ranking}");
    assert!(
        relay.command("career-analyze", &["Inès", "Show every check"]).await.contains("passed")
    );
    let prompt = relay.command("career-workbench varga", &["Propose a variant", "Be brief."]).await;
    assert!(
        prompt.contains("set_editor_text")
            && prompt.contains("Be brief.")
            && prompt.contains("Kafka")
    );

    assert!(relay.command("career-review", &[]).await.contains("There is no such review"));
    let resume = relay.context(&[]).await["resumes"][1]["handle"].take();
    let review = relay.run(variant_review(&resume), &[]).await["review"].take();
    let review = format!("career-review {}", review.as_str().unwrap());
    assert!(relay.command(&review, &["Leave it out"]).await.contains("no variant was made"));
    assert!(relay.command(&review, &["Include", "Write a message"]).await.contains("change-0001."));
    assert!(
        relay
            .command(&review, &["Include", "Make the variant", ""])
            .await
            .contains("Nothing was saved")
    );
    assert!(!fixture.resumes.path.join("variants").exists());

    relay.command("career-setup", &["Choose the folder for variants", "out", "Done"]).await;
    fixture.home.write("out/taken.pdf", "mine");
    let answers = ["Change the name", "taken", "Change the name", "mine", "Save"];
    assert!(relay.command("career-save", &answers).await.contains("has a file of this name"));
    let saved = fs::read_to_string(fixture.home.path.join("out/mine.md")).unwrap();
    assert_eq!(saved, RESUME.replace(OLD_LINE, NEW_LINE));
}

#[test_support::test]
async fn a_long_list_is_shown_a_page_at_a_time() {
    let fixture = Fixture::honest();
    for number in 0..30 {
        fixture.resumes.write(&format!("{number:02}.txt"), RESUME);
    }
    let mut relay = Relay::set_up(&fixture).await;
    let answers = ["Yes", "More", "More", "25", "Done"];
    assert!(relay.command("career-analyze", &answers).await.contains("25.txt"));
}

#[test_support::test]
async fn an_abort_closes_the_dialog_or_ends_the_core() {
    let fixture = Fixture::new(Faults::on("resume.analyze", [Action::ReadStdin, Action::Hang]));
    let mut relay = Relay::set_up(&fixture).await;
    let abort = json!({"type": "abort", "id": "a"});
    relay.pipes.send(json!({"type": "call", "id": "a", "call": tool(consent("approve"))})).await;
    let dialog = relay.pipes.receive().await["id"].take();
    relay.pipes.send(abort.clone()).await;
    assert_eq!(relay.pipes.receive().await, json!({"type": "dismiss", "id": dialog}));
    assert!(relay.pipes.receive().await["result"]["error"].as_str().unwrap().contains("cancelled"));
    // An answer that comes too late approves nothing, so the user is asked again.
    relay.pipes.send(json!({"type": "answer", "id": dialog, "value": "Yes"})).await;
    let resume = relay.context(&["Yes"]).await["resumes"][0]["handle"].take();

    relay.pipes.send(json!({"type": "call", "id": "a", "call": tool(analyze(&resume))})).await;
    fixture.until_core_waits().await;
    relay.pipes.send(abort).await;
    fixture.until_core_is_gone().await;
}

#[test_support::test]
async fn without_a_screen_a_command_fails_and_every_call_gets_a_reply() {
    let fixture = Fixture::honest();
    let mut relay = Relay::start(&fixture, "print", &[]).await;
    let command = |name, text| json!({"kind": "command", "name": name, "text": text});
    assert!(relay.call(command("career-save", ""), &[]).await["error"].is_string());
    assert!(relay.call(command("career-tools", "all"), &[]).await["error"].is_string());
    assert!(relay.call(command("career-vacancy", "clear"), &[]).await["reply"].is_object());

    let call = r#"{"kind":"tool","name":"career_run","arguments":{"payload":"\ud83d"}}"#;
    relay.pipes.send_line(&format!(r#"{{"type":"call","id":"c","call":{call}}}"#)).await;
    assert!(
        relay.pipes.receive().await["result"]["error"]
            .as_str()
            .unwrap()
            .contains("invalid_request")
    );
}

#[test_support::test]
async fn the_package_has_the_same_skill_and_version_as_the_crate() {
    let skill = include_str!("../../../pi/skills/career-run/SKILL.md");
    assert_eq!(skill, include_str!("../../SKILL.md"));
    let manifest: Value = serde_json::from_str(include_str!("../../../pi/package.json")).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}

#[test_support::test]
async fn a_ranking_tells_apart_two_resumes_with_one_title() {
    let fixture = Fixture::honest();
    fixture.resumes.write("short.md", RESUME);
    let mut relay = Relay::set_up(&fixture).await;
    relay.command("career-vacancy", &["Yes", "Paste", VACANCY]).await;
    relay.command("career-match varga", &["Explain the score of Inès Varga (short.md)"]).await;
    assert_eq!(relay.entries.last().unwrap()["title"], "The match of Inès Varga (short.md)");
}

#[test_support::test]
async fn a_command_keeps_no_card_after_consent_is_withdrawn() {
    let fixture = Fixture::new(Faults::on("resume.analyze", [Action::WaitFor("go".into())]));
    let mut relay = Relay::set_up(&fixture).await;
    relay.run(consent("approve"), &["Yes"]).await;
    let command = json!({"kind": "command", "name": "career-analyze", "text": ""});
    relay.pipes.send(json!({"type": "call", "id": "a", "call": command})).await;
    fixture.until_core_waits().await;
    relay.run(consent("decline"), &[]).await;
    fixture.stage.journal().open_gate("go").unwrap();
    loop {
        let message = relay.pipes.receive().await;
        assert_ne!(message["type"], "append_entry", "{message}");
        if message["type"] == "dialog" {
            break;
        }
    }
}
