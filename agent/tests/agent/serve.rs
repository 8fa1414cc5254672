//! `career-agent serve`, over its pipes. `mcp-client.cjs` does the same with the official client.

use fake_career::{Action, Faults};
use serde_json::{Value, json};

use crate::{fixture::*, mcp::*};

/// A client whose request 2 is running in a Core that ignores the polite stop.
async fn with_hung_call() -> (Fixture, Client, Value) {
    let hang = [Action::ReadStdin, Action::IgnoreSigterm, Action::Hang];
    let fixture = Fixture::new(Faults::on("resume.analyze#1", hang));
    let mut client = Client::connect(&fixture, &["--transient"]).await;
    let resume = client.context().await;
    let params = client.career_run(analyze(&resume));
    client.send(json!({"id": 2, "method": "tools/call", "params": params})).await;
    fixture.until_core_waits().await;
    (fixture, client, resume)
}

#[test_support::test]
async fn raw_tools_are_offered_only_when_asked_for() {
    let fixture = Fixture::honest();
    let all = ["career_run", "career_core_discover", "career_core_resume", "career_core_job"];
    for (options, offered) in [(&[][..], &all[..1]), (&["--tools", "raw"], &all)] {
        let mut client = Client::connect(&fixture, options).await;
        let tools = client.request("tools/list", json!({})).await["result"]["tools"].take();
        let names: Vec<_> = tools.as_array().unwrap().iter().map(|tool| &tool["name"]).collect();
        assert_eq!(names, offered);
        assert_eq!(tools[0]["inputSchema"]["required"], json!(["command"]));
        assert!(!tools.to_string().contains("$ref"));
        let call = json!({"name": all[1], "arguments": {"operation": "capabilities"}});
        let response = client.request("tools/call", call).await;
        assert_eq!(response.get("error").is_some(), options.is_empty(), "{response}");
    }
}

#[test_support::test]
async fn replies_and_errors_are_json_text() {
    let fixture = Fixture::honest();
    let mut client = Client::connect(&fixture, &[]).await;
    client.context().await;
    let (error, is_error) = client.run(json!({"command": "analyze"})).await;
    assert_eq!((&error["code"], is_error), (&json!("consent_required"), true));
    client.run(consent("approve")).await;
    let resume = client.context().await;
    let (reply, is_error) = client.run(json!({"command": "match", "handle": resume})).await;
    assert_eq!((&reply["result_schema"], is_error), (&json!("career.job_match.v1"), false));
}

#[test_support::test]
async fn a_request_that_cannot_be_read_gets_a_reply() {
    let fixture = Fixture::honest();
    let mut client = Client::connect(&fixture, &[]).await;
    let deep = "[".repeat(200) + &"]".repeat(200);
    let long = format!("\"{}\"", "x".repeat(16 << 20));
    for payload in [r#""\ud83d""#, "1e999", &deep, &long] {
        let params = format!(r#"{{"name":"career_run","arguments":{{"payload":{payload}}}}}"#);
        let line = format!(r#"{{"jsonrpc":"2.0","method":"tools/call","params":{params},"id":1}}"#);
        client.send_line(&line).await;
        assert_eq!(client.response().await["error"]["code"], -32600);
    }
    for params in [json!([]), json!({"name": 1}), json!({"name": "career_run", "arguments": 1})] {
        assert!(client.request("tools/call", params).await["error"].is_object());
    }
    assert_eq!(client.run(json!({"command": "context"})).await.0["command"], "context");
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn a_reply_that_cannot_be_written_is_a_failure() {
    use std::process::Stdio;

    use tokio::io::AsyncWriteExt;

    let fixture = Fixture::honest();
    let mut command = fixture.program(&["serve"]);
    command.stdin(Stdio::piped()).stdout(std::fs::File::create("/dev/full").unwrap());
    let mut server = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut still_open = server.stdin.take().unwrap();
    still_open.write_all(b"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n").await.unwrap();
    let output = server.wait_with_output().await.unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to stdout"));
}

#[test_support::test]
async fn a_cancelled_request_ends_its_core() {
    let (fixture, mut client, resume) = with_hung_call().await;
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 2}})).await;
    fixture.until_core_is_gone().await;
    assert_eq!(client.run(analyze(&resume)).await.0["command"], "analyze");
}

#[test_support::test]
async fn the_end_of_the_connection_ends_the_waiting_core() {
    // It would outlive the end of its stdin, so only a kill explains its going.
    let fixture = Fixture::new(Faults::on("resume.analyze", [Action::Hang]));
    let mut client = Client::connect(&fixture, &["--transient"]).await;
    client.context().await;
    fixture.until_core_waits().await;
    assert!(client.server.wait().await.unwrap().success());
    fixture.until_core_is_gone().await;
}

#[cfg(unix)]
#[test_support::test]
async fn sigterm_ends_a_running_core() {
    use rustix::process::{Pid, Signal, kill_process};

    let (fixture, mut client, _) = with_hung_call().await;
    let _still_open = client.server.stdin.take();
    let server = Pid::from_raw(client.server.id().unwrap().cast_signed()).unwrap();
    kill_process(server, Signal::TERM).unwrap();
    assert_eq!(client.server.wait().await.unwrap().code(), Some(1));
    fixture.until_core_is_gone().await;
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn a_lack_of_descriptors_is_not_blamed_on_the_resume() {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    let fixture = Fixture::honest();
    let mut client = Client::connect(&fixture, &["--transient"]).await;
    let resume = client.context().await;
    let server = Pid::from_raw(client.server.id().unwrap().cast_signed());
    let usual = getrlimit(Resource::Nofile);

    prlimit(server, Resource::Nofile, Rlimit { current: Some(0), ..usual }).unwrap();
    assert_eq!(client.run(analyze(&resume)).await.0["code"], "process_failure");
    assert_eq!(client.run(json!({"command": "context"})).await.0["code"], "process_failure");
    prlimit(server, Resource::Nofile, usual).unwrap();
    assert_eq!(client.run(analyze(&resume)).await.0["command"], "analyze");
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn two_results_of_32_mib_hold_under_80_mib() {
    use fake_career::{Bytes, Edit};

    let (head, tail) = (Box::new(r#"{"padding":""#.into()), Box::new(r#"","#.into()));
    let padding = Bytes::Filled { head, fill: "x".into(), tail, bytes: (32 << 20) - 50_000 };
    let grow = [Edit::Replace("{".into(), padding), Edit::PadTo(32 << 20)].map(Action::Edit);
    let fixture = Fixture::new(Faults::on("resume.analyze", grow));
    let mut client = Client::connect(&fixture, &["--transient"]).await;
    let resume = client.context().await;
    let first = client.run(analyze(&resume)).await.0["result"].take();
    client.run(analyze(&resume)).await;
    assert_eq!(client.run(detail(&first, "raw")).await.0["part"], 1);

    // The program's own code is left out, because an unoptimised build has so much of it.
    let status = std::fs::read_to_string(format!("/proc/{}/status", client.server.id().unwrap()));
    let status = status.unwrap();
    let kib = |name| -> usize {
        let mut words = status.split_whitespace().skip_while(|word| *word != name);
        words.nth(1).unwrap().parse().unwrap()
    };
    let peak_mib = (kib("VmHWM:") - kib("RssFile:")) / 1024;
    assert!((64..72).contains(&peak_mib), "{peak_mib} MiB");
}

#[test_support::test]
async fn the_server_sends_instructions_and_progress_while_core_is_being_found() {
    let fixture = Fixture::new(Faults::on("core.operations", [Action::WaitFor("go".into())]));
    let mut client = Client::start(&fixture, &[]);
    let instructions = client.initialize(json!({})).await["instructions"].take();
    // Some hosts cut them at 2 KiB.
    assert!((1..2048).contains(&instructions.as_str().unwrap().len()));
    let mut params = client.career_run(json!({"command": "context"}));
    params["_meta"] = json!({"progressToken": "p"});
    client.send(json!({"id": 1, "method": "tools/call", "params": params})).await;
    for count in [1.0, 2.0] {
        let progress = client.receive().await["params"].take();
        assert_eq!(
            (&progress["progressToken"], &progress["progress"]),
            (&json!("p"), &json!(count))
        );
    }
    fixture.stage.journal().open_gate("go").unwrap();
    assert_eq!(client.response().await["result"]["isError"], false);
}

#[test_support::test]
async fn a_running_server_follows_the_config_file() {
    let fixture = Fixture::honest();
    let mut client = Client::spawn(fixture.program(&["serve"]));
    client.initialize(json!({})).await;
    client.context().await;
    client.run(consent("approve")).await;
    assert!(client.context().await.is_null());
    let folder = fixture.resumes.path.to_str().unwrap();
    fixture.program(&["setup", folder]).output().await.unwrap();
    let resume = client.context().await;
    assert_eq!(client.run(analyze(&resume)).await.0["command"], "analyze");

    fixture.program(&["setup", "--remove", folder]).output().await.unwrap();
    assert_eq!(client.run(analyze(&resume)).await.0["code"], "context_required");
    fixture.home.write("config.json", "{");
    assert_eq!(client.run(json!({"command": "context"})).await.0["code"], "config_invalid");
    assert_eq!(client.run(consent("decline")).await.0["consent"], "declined");
}

#[test_support::test]
async fn a_bad_request_gets_its_reply_even_if_it_is_the_only_line() {
    let fixture = Fixture::honest();
    for line in [r#"{"jsonrpc":"2.0","id":1}"#, r#"{"id":1,"method":"ping","params":1e999}"#] {
        let mut client = Client::start(&fixture, &[]);
        client.send_line(line).await;
        drop(client.server.stdin.take());
        assert_eq!(client.response().await["error"]["code"], -32600);
    }
}
