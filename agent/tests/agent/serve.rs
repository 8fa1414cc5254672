//! `career-agent serve`, over its pipes. `mcp-client.cjs` does the same with the official client.

use std::process::Stdio;

use fake_career::{Action, Faults};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout},
};

use crate::world::*;

trials! {
    raw_tools_are_offered_only_when_asked_for,
    replies_and_errors_are_json_text,
    a_request_that_cannot_be_read_gets_a_reply,
    #[cfg(target_os = "linux")] a_reply_that_cannot_be_written_is_a_failure,
    a_cancelled_request_ends_its_core,
    the_end_of_the_connection_ends_the_waiting_core,
    #[cfg(unix)] sigterm_ends_a_running_core,
    #[cfg(target_os = "linux")] a_lack_of_descriptors_is_not_blamed_on_the_resume,
    #[cfg(target_os = "linux")] two_results_of_32_mib_hold_under_80_mib,
}

struct Client {
    server: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Client {
    async fn connect(world: &World, options: &[&str]) -> Self {
        let mut command = world.program(&["serve", "--vacancy", "vacancy.txt", "--library"]);
        command.arg(&world.resumes.path).args(options).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self { server, lines };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {},
            "clientInfo": {"name": "test", "version": "1"}});
        client.request("initialize", hello).await;
        client.send(json!({"method": "notifications/initialized"})).await;
        client
    }

    async fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_line(&message.to_string()).await;
    }

    async fn send_line(&mut self, line: &str) {
        let stdin = self.server.stdin.as_mut().unwrap();
        stdin.write_all(format!("{line}\n").as_bytes()).await.unwrap();
        stdin.flush().await.unwrap();
    }

    async fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": 1, "method": method, "params": params})).await;
        self.response().await
    }

    async fn response(&mut self) -> Value {
        loop {
            let line = self.lines.next_line().await.unwrap().unwrap();
            let response: Value = serde_json::from_str(&line).unwrap();
            if response["id"] == 1 {
                return response;
            }
        }
    }

    /// The reply, and whether it is marked as an error.
    async fn run(&mut self, arguments: Value) -> (Value, bool) {
        let result = self.request("tools/call", career_run(arguments)).await["result"].take();
        let reply = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
        (reply, result["isError"] == true)
    }

    async fn context(&mut self) -> Value {
        self.run(json!({"command": "context"})).await.0["resumes"][0]["handle"].take()
    }

    /// A client whose request 2 is running in a Core that ignores the polite stop.
    async fn with_hung_call() -> (World, Self, Value) {
        let hang = [Action::ReadStdin, Action::IgnoreSigterm, Action::Hang];
        let world = World::new(Faults::on("resume.analyze#1", hang));
        let mut client = Self::connect(&world, &["--transient"]).await;
        let resume = client.context().await;
        let params = career_run(analyze(&resume));
        client.send(json!({"id": 2, "method": "tools/call", "params": params})).await;
        world.until_core_waits().await;
        (world, client, resume)
    }
}

fn career_run(arguments: Value) -> Value {
    json!({"name": "career_run", "arguments": arguments})
}

async fn raw_tools_are_offered_only_when_asked_for() {
    let world = World::honest();
    let all = ["career_run", "career_core_discover", "career_core_resume", "career_core_job"];
    for (options, offered) in [(&[][..], &all[..1]), (&["--tools", "raw"], &all)] {
        let mut client = Client::connect(&world, options).await;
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

async fn replies_and_errors_are_json_text() {
    let world = World::honest();
    let mut client = Client::connect(&world, &[]).await;
    let (error, is_error) = client.run(json!({"command": "analyze"})).await;
    assert_eq!((&error["code"], is_error), (&json!("consent_required"), true));
    client.run(consent("approve")).await;
    let resume = client.context().await;
    let (reply, is_error) = client.run(json!({"command": "match", "handle": resume})).await;
    assert_eq!((&reply["result_schema"], is_error), (&json!("career.job_match.v1"), false));
}

async fn a_request_that_cannot_be_read_gets_a_reply() {
    let world = World::honest();
    let mut client = Client::connect(&world, &[]).await;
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
async fn a_reply_that_cannot_be_written_is_a_failure() {
    let world = World::honest();
    let mut command = world.program(&["serve"]);
    command.stdin(Stdio::piped()).stdout(std::fs::File::create("/dev/full").unwrap());
    let mut server = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut still_open = server.stdin.take().unwrap();
    still_open.write_all(b"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n").await.unwrap();
    let output = server.wait_with_output().await.unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to stdout"));
}

async fn a_cancelled_request_ends_its_core() {
    let (world, mut client, resume) = Client::with_hung_call().await;
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 2}})).await;
    world.until_core_is_gone().await;
    assert_eq!(client.run(analyze(&resume)).await.0["command"], "analyze");
}

async fn the_end_of_the_connection_ends_the_waiting_core() {
    // It would outlive the end of its stdin, so only a kill explains its going.
    let world = World::new(Faults::on("resume.analyze", [Action::Hang]));
    let mut client = Client::connect(&world, &["--transient"]).await;
    client.context().await;
    world.until_core_waits().await;
    assert!(client.server.wait().await.unwrap().success());
    world.until_core_is_gone().await;
}

#[cfg(unix)]
async fn sigterm_ends_a_running_core() {
    use rustix::process::{Pid, Signal, kill_process};

    let (world, mut client, _) = Client::with_hung_call().await;
    let _still_open = client.server.stdin.take();
    let server = Pid::from_raw(client.server.id().unwrap().cast_signed()).unwrap();
    kill_process(server, Signal::TERM).unwrap();
    assert_eq!(client.server.wait().await.unwrap().code(), Some(1));
    world.until_core_is_gone().await;
}

#[cfg(target_os = "linux")]
async fn a_lack_of_descriptors_is_not_blamed_on_the_resume() {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    let world = World::honest();
    let mut client = Client::connect(&world, &["--transient"]).await;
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
async fn two_results_of_32_mib_hold_under_80_mib() {
    use fake_career::{Bytes, Edit};

    let (head, tail) = (Box::new(r#"{"padding":""#.into()), Box::new(r#"","#.into()));
    let padding = Bytes::Filled { head, fill: "x".into(), tail, bytes: (32 << 20) - 50_000 };
    let grow = [Edit::Replace("{".into(), padding), Edit::PadTo(32 << 20)].map(Action::Edit);
    let world = World::new(Faults::on("resume.analyze", grow));
    let mut client = Client::connect(&world, &["--transient"]).await;
    let resume = client.context().await;
    let first = client.run(analyze(&resume)).await.0["result"].take();
    client.run(analyze(&resume)).await;
    assert_eq!(client.run(detail(&first, "raw")).await.0["code"], "detail_too_large");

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
