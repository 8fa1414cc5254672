//! What the program inherits from its parent, and what becomes of its output.

use std::{
    io::{self, Write},
    process::Stdio,
};

use fake_career::{Action, Faults};
use rustix::process::{Pid, Signal, kill_process};
use tokio::process::{Child, Command};

use crate::{fixture::*, mcp::Client};

const ANALYZE: &[&str] = &["analyze", "vacancy.txt"];

/// The program, started by a shell that has first run `script`.
fn after(fixture: &Fixture, script: &str, arguments: &[&str]) -> Command {
    let mut command = fixture.command("/bin/sh");
    command.args(["-c", &format!(r#"{script}; exec "$0" "$@""#), PROGRAM]).args(arguments);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn send(signal: Signal, child: &Child) {
    kill_process(Pid::from_raw(child.id().unwrap().cast_signed()).unwrap(), signal).unwrap();
}

fn with_waiting_core() -> Fixture {
    Fixture::new(Faults::on("resume.analyze", [Action::ReadStdin, Action::WaitFor("go".into())]))
}

#[test_support::test]
async fn an_ignored_hangup_stays_ignored() {
    let fixture = with_waiting_core();
    let child = after(&fixture, "trap '' HUP", ANALYZE).spawn().unwrap();
    fixture.until_core_waits().await;
    send(Signal::HUP, &child);
    fixture.stage.journal().open_gate("go").unwrap();
    assert!(child.wait_with_output().await.unwrap().status.success());
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn an_ignored_sigchld_is_not_blamed_on_core_or_a_pdf() {
    let fixture = Fixture::honest();
    fixture.home.write("cv.pdf", crate::pdf::one_page());
    // A shell would not pass this one on.
    let mut command = fixture.command("/usr/bin/env");
    let output =
        command.args(["--ignore-signal=CHLD", PROGRAM, "analyze", "cv.pdf"]).output().await;
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn no_descriptor_and_no_token_of_the_host_reaches_core() {
    let fixture = with_waiting_core();
    let mut command = after(&fixture, "exec 7<vacancy.txt", ANALYZE);
    command.args(["--registry", "http://127.0.0.1:9/"]).env("CAREER_REGISTRY_TOKEN", "CANARY");
    let _child = command.spawn().unwrap();
    fixture.until_core_waits().await;
    let core = &fixture.operations()[0].start;
    let open = std::fs::read_dir(format!("/proc/{}/fd", core.pid)).unwrap();
    let mut files = open.filter_map(|entry| entry.ok()?.path().read_link().ok());
    assert!(!files.any(|file| file.ends_with("vacancy.txt")));
    assert!(!core.env.values().any(|value| value.contains("CANARY")));
}

#[test_support::test]
#[ignore = "waits out Core's timeout of 30 seconds"]
async fn time_spent_suspended_is_not_a_timeout() {
    let fixture = with_waiting_core();
    let child = after(&fixture, ":", ANALYZE).spawn().unwrap();
    fixture.until_core_waits().await;
    send(Signal::STOP, &child);
    fixture.stage.journal().open_gate("go").unwrap();
    tokio::time::sleep(std::time::Duration::from_secs(31)).await;
    send(Signal::CONT, &child);
    assert!(child.wait_with_output().await.unwrap().status.success());
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn output_that_is_lost_is_a_failure() {
    let fixture = Fixture::honest();
    for arguments in [&["--help"][..], &["--version"], &["setup"], &["setup", "--json"], ANALYZE] {
        let output = after(&fixture, "exec >/dev/full", arguments).output().await.unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to stdout"));
    }
}

#[test_support::test]
async fn output_that_is_blocked_does_not_stop_a_signal() {
    let fixture = Fixture::honest();
    fixture.home.write("long.txt", "é🦀\n".repeat(15_000));
    let (unread, stdout) = io::pipe().unwrap();
    let mut child = fixture
        .program(&["workbench", "long.txt"])
        .stdout(stdout)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    until(|| rustix::io::ioctl_fionread(&unread).unwrap() > 0).await;
    send(Signal::TERM, &child);
    assert_eq!(child.wait().await.unwrap().code(), Some(1));
}

#[test_support::test]
async fn a_client_that_stops_reading_does_not_stop_a_signal() {
    let fixture = Fixture::honest();
    let ((stdin, mut requests), (unread, stdout)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let mut server = fixture
        .program(&["serve"])
        .stdin(stdin)
        .stdout(stdout)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    // The reply repeats the id, and is more than a pipe holds.
    writeln!(requests, r#"{{"jsonrpc":"2.0","id":"{}","method":"ping"}}"#, "x".repeat(200_000))
        .unwrap();
    until(|| rustix::io::ioctl_fionread(&unread).unwrap() > 0).await;
    send(Signal::TERM, &server);
    assert_eq!(server.wait().await.unwrap().code(), Some(1));
}

#[test_support::test]
#[ignore = "needs Node and npm"]
async fn the_saved_mirror_and_its_token_reach_the_real_npm_under_any_umask() {
    let node = career_adapter::Environment::of_this_process().find_program("node").unwrap();
    for umask in ["022", "002", "027", "077"] {
        let fixture = Fixture::honest();
        let source = fixture.home.path.join("source/node_modules");
        let launcher = &fixture.stage.release().launcher;
        let package = fixture
            .stage
            .install_launcher(&source, &fixture.stage.script("core", Faults::default()))
            .unwrap();
        let script = format!(
            "#!/usr/bin/env node\nprocess.exitCode = require('child_process')
            .spawnSync({}, process.argv.slice(2), {{ stdio: 'inherit' }}).status;",
            serde_json::json!(fixture.core)
        );
        std::fs::write(package.join(&launcher.script), script).unwrap();
        let mirror = test_support::Registry::serve(&[&package]).unwrap();
        mirror.require_authorization("Bearer CANARY");
        fixture.program(&["setup", "--registry", mirror.url()]).output().await.unwrap();

        let mut command = after(&fixture, &format!("umask {umask}"), &["serve", "--transient"]);
        command
            .env_remove("PI_OFFLINE")
            .env_remove("CAREER_CLI_PATH")
            .env("PATH", node.parent().unwrap());
        command.env("HOME", &fixture.home.path).env("CAREER_REGISTRY_TOKEN", "CANARY");
        let mut client = Client::spawn(command);
        client.initialize(serde_json::json!({})).await;
        let (reply, is_error) = client.run(serde_json::json!({"command": "context"})).await;
        assert!(
            !is_error && mirror.requests().iter().any(|path| path.ends_with(".tgz")),
            "{reply}"
        );
    }
}
