//! An MCP client of `career-agent serve`, for the tests.

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

use crate::fixture::Fixture;

pub(crate) struct Client {
    pub(crate) server: Child,
    lines: Lines<BufReader<ChildStdout>>,
    /// The handle that the last `context` gave, which every call passes back.
    pub(crate) session: Value,
}

impl Client {
    pub(crate) fn spawn(mut command: Command) -> Self {
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        Self { server, lines, session: Value::Null }
    }

    pub(crate) fn start(fixture: &Fixture, options: &[&str]) -> Self {
        let mut command = fixture.program(&["serve", "--vacancy", "vacancy.txt", "--library"]);
        command.arg(&fixture.resumes.path).args(options);
        Self::spawn(command)
    }

    pub(crate) async fn connect(fixture: &Fixture, options: &[&str]) -> Self {
        let mut client = Self::start(fixture, options);
        client.initialize(json!({})).await;
        client
    }

    pub(crate) async fn initialize(&mut self, capabilities: Value) -> Value {
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities,
            "clientInfo": {"name": "test", "version": "1"}});
        let result = self.request("initialize", hello).await["result"].take();
        self.send(json!({"method": "notifications/initialized"})).await;
        result
    }

    pub(crate) async fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_line(&message.to_string()).await;
    }

    pub(crate) async fn send_line(&mut self, line: &str) {
        let stdin = self.server.stdin.as_mut().unwrap();
        stdin.write_all(format!("{line}\n").as_bytes()).await.unwrap();
        stdin.flush().await.unwrap();
    }

    pub(crate) async fn receive(&mut self) -> Value {
        serde_json::from_str(&self.lines.next_line().await.unwrap().unwrap()).unwrap()
    }

    pub(crate) async fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": 1, "method": method, "params": params})).await;
        self.response().await
    }

    /// The response to request 1.
    pub(crate) async fn response(&mut self) -> Value {
        loop {
            let message = self.receive().await;
            if message["id"] == 1 && message["method"].is_null() {
                return message;
            }
        }
    }

    pub(crate) fn career_run(&self, mut arguments: Value) -> Value {
        arguments["session"] = self.session.clone();
        json!({"name": "career_run", "arguments": arguments})
    }

    /// The reply, and whether it is marked as an error.
    pub(crate) async fn run(&mut self, arguments: Value) -> (Value, bool) {
        let response = self.request("tools/call", self.career_run(arguments)).await;
        (self.reply_in(&response), response["result"]["isError"] == true)
    }

    pub(crate) fn reply_in(&mut self, response: &Value) -> Value {
        let text = response["result"]["content"][0]["text"].as_str();
        let reply: Value =
            serde_json::from_str(text.unwrap_or_else(|| panic!("{response}"))).unwrap();
        if let Some(session) = reply.get("session") {
            self.session = session.clone();
        }
        reply
    }

    /// Runs `context`, and gives the first resume's handle.
    pub(crate) async fn context(&mut self) -> Value {
        self.run(json!({"command": "context"})).await.0["resumes"][0]["handle"].clone()
    }
}
