//! Several chats on one MCP connection, and the questions that the server puts to the user.

use serde_json::{Value, json};

use crate::{fixture::*, mcp::Client};

#[test_support::test]
async fn consent_handles_and_the_vacancy_stay_in_their_own_chat() {
    let fixture = Fixture::honest();
    let mut client = Client::connect(&fixture, &[]).await;
    assert_eq!(client.run(consent("approve")).await.0["code"], "session_not_found");
    client.context().await;
    client.run(consent("approve")).await;
    let resume = client.context().await;
    client.run(vacancy("Baker\nBread")).await;
    let summary = detail(&client.run(analyze(&resume)).await.0["result"], "summary");
    let first = client.session.take();

    for session in [Value::Null, json!("session:000000000000000000000000"), json!(1)] {
        client.session = session;
        assert_eq!(client.run(analyze(&resume)).await.0["code"], "session_not_found");
    }
    assert!(client.context().await.is_null());
    assert_eq!(client.run(analyze(&resume)).await.0["code"], "consent_required");
    client.run(consent("approve")).await;
    let context = client.run(json!({"command": "context"})).await.0;
    assert_eq!(context["vacancy"]["label"], "Senior Data Engineer");
    assert_eq!(client.run(summary.clone()).await.0["code"], "result_not_found");
    client.run(consent("decline")).await;

    client.session = first;
    assert_eq!(client.run(summary).await.0["section"], "summary");
    assert_eq!(client.run(json!({"command": "context"})).await.0["vacancy"]["label"], "Baker");
}

#[test_support::test]
async fn only_the_latest_32_chats_are_kept_and_only_one_has_a_waiting_core() {
    let fixture = Fixture::honest();
    let mut client = Client::connect(&fixture, &["--transient"]).await;
    let mut sessions = Vec::new();
    for _ in 0..33 {
        client.context().await;
        sessions.push(client.session.take());
    }
    let is_alive = |it: &&_| fixture.stage.journal().is_alive(it);
    until(|| fixture.operations().iter().filter(is_alive).count() == 1).await;
    for (session, is_gone) in sessions.into_iter().zip([true, false]) {
        client.session = session;
        let read = json!({"command": "read", "handle": "vacancy:current"});
        assert_eq!(client.run(read).await.1, is_gone);
    }
}

/// The two ways in which a client can be asked.
#[derive(Clone, Copy, PartialEq)]
enum Revision {
    WithServerRequests,
    Of2026,
}

struct AskingClient(Client, Revision);

impl AskingClient {
    async fn connect(fixture: &Fixture, revision: Revision) -> Self {
        let mut client = Client::start(fixture, &[]);
        if revision == Revision::WithServerRequests {
            client.initialize(json!({"elicitation": {}})).await;
        }
        Self(client, revision)
    }

    fn params(&self, arguments: Value) -> Value {
        let mut params = self.0.career_run(arguments);
        if self.1 == Revision::Of2026 {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
                "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}},
            });
        }
        params
    }

    async fn run(&mut self, arguments: Value) -> Value {
        let response = self.0.request("tools/call", self.params(arguments)).await;
        self.0.reply_in(&response)
    }

    /// Makes a call that must ask the user, and gives the question and the reply.
    async fn run_answering(&mut self, arguments: Value, answer: &Value) -> (String, Value) {
        let mut params = self.params(arguments);
        self.0.send(json!({"id": 1, "method": "tools/call", "params": params})).await;
        let mut message = self.0.receive().await;
        let question = if self.1 == Revision::Of2026 {
            params["requestState"] = message["result"]["requestState"].take();
            params["inputResponses"] = json!({"agree": answer});
            self.0.send(json!({"id": 1, "method": "tools/call", "params": params})).await;
            &message["result"]["inputRequests"]["agree"]
        } else {
            self.0.send(json!({"id": message["id"], "result": answer})).await;
            &message
        };
        assert_eq!(question["method"], "elicitation/create", "{message}");
        let response = self.0.response().await;
        (question["params"]["message"].as_str().unwrap().into(), self.0.reply_in(&response))
    }
}

#[test_support::test]
async fn where_the_client_can_ask_only_the_user_consents_or_saves() {
    let agree = |agree| json!({"action": "accept", "content": {"agree": agree}});
    let (decline, cancel) = (json!({"action": "decline"}), json!({"action": "cancel"}));
    let context = json!({"command": "context"});
    for revision in [Revision::WithServerRequests, Revision::Of2026] {
        let fixture = Fixture::honest();
        let mut client = AskingClient::connect(&fixture, revision).await;
        for unclear in [&cancel, &json!({"action": "accept"}), &json!({})] {
            let (_, reply) = client.run_answering(context.clone(), unclear).await;
            assert_eq!(
                (&reply["consent"], &reply["resumes"]),
                (&json!("consent_required"), &json!([]))
            );
        }
        for no in [&decline, &agree(false)] {
            assert_eq!(client.run_answering(consent("approve"), no).await.1["consent"], "declined");
        }
        client.0.session = Value::Null;
        let (_, reply) = client.run_answering(context.clone(), &agree(true)).await;
        let review = client.run(variant_review(&reply["resumes"][0]["handle"])).await;
        let variant = client.run(materialize(&review["review"], "change-0001")).await;

        let (request, path) = (
            save(&variant["variant"], "new"),
            fixture.resumes.path.join("variants").join("new.md"),
        );
        let (question, reply) = client.run_answering(request.clone(), &decline).await;
        assert!(question.contains(path.to_str().unwrap()) && !path.exists(), "{question}");
        assert_eq!(reply["code"], "save_declined");
        assert_eq!(client.run_answering(request, &agree(true)).await.1["file_name"], "new.md");
        assert!(path.is_file());
    }
}

#[test_support::test]
async fn a_client_that_cannot_ask_saves_only_in_a_folder_that_it_named() {
    let fixture = Fixture::honest();
    // A folder in the config file is only a preference.
    fixture.program(&["setup", "--variants", "out"]).output().await.unwrap();
    for (options, is_saved) in
        [(&["--transient"][..], false), (&["--transient", "--variants", "out"], true)]
    {
        let mut client = Client::connect(&fixture, options).await;
        let resume = client.context().await;
        let review = client.run(variant_review(&resume)).await.0;
        let variant = client.run(materialize(&review["review"], "change-0001")).await.0;
        let (reply, _) = client.run(save(&variant["variant"], "new")).await;
        assert_eq!(reply["code"] == "save_unavailable", !is_saved, "{reply}");
        assert_eq!(fixture.home.path.join("out/new.md").exists(), is_saved);
    }
}

#[test_support::test]
async fn a_cancelled_call_closes_its_form_and_an_unreadable_answer_approves_nothing() {
    let fixture = Fixture::honest();
    let mut client = AskingClient::connect(&fixture, Revision::WithServerRequests).await.0;
    let params = client.career_run(json!({"command": "context"}));
    client.send(json!({"id": 2, "method": "tools/call", "params": params})).await;
    let form = client.receive().await["id"].take();
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 2}})).await;
    while client.receive().await["params"]["requestId"] != form {}

    client.send(json!({"id": 1, "method": "tools/call", "params": params})).await;
    let form = client.receive().await["id"].take();
    let result = r#"{"action":"accept","content":{"agree":true,"other":1e999}}"#;
    client.send_line(&format!(r#"{{"jsonrpc":"2.0","id":{form},"result":{result}}}"#)).await;
    let response = client.response().await;
    assert_eq!(client.reply_in(&response)["consent"], "consent_required");
}
