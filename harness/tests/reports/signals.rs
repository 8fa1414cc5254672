//! What a run inherits from its shell, and what the shell does to it, changes no verdict.

#![cfg(unix)]

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use crate::common::{Folder, HARNESS, Ran};

/// The shell command `script`, in which `$0` is the harness, with `folder` as its temp folder.
fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", script, HARNESS])
        .current_dir(folder.path(""))
        .env("TMPDIR", folder.path(""));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Starts `script`, and waits for its first line, which a run prints once it handles signals.
fn start(folder: &Folder, script: &str) -> Child {
    let mut child = shell(folder, script).spawn().unwrap();
    let mut stdout = BufReader::with_capacity(1, child.stdout.as_mut().unwrap());
    stdout.read_line(&mut String::new()).unwrap();
    child
}

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("/bin/sh").args(["-c", &kill]).status().unwrap().success());
}

fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline);
        thread::sleep(Duration::from_millis(5));
    }
}

fn temp_folders(folder: &Folder) -> usize {
    fs::read_dir(folder.path("")).unwrap().flatten().filter(|it| it.path().is_dir()).count()
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = Folder::new();
    let run = start(&folder, "trap '' HUP CHLD; exec \"$0\" run utf8/valid/");
    signal(&run, "HUP");
    Ran::from(run.wait_with_output().unwrap()).expect(0, "PASS");
}

#[cfg(target_os = "linux")]
#[test]
fn lost_output_is_a_failure() {
    let commands =
        ["list", "--help", "matrix plan", "run utf8/valid/", "diff 0.1.1 0.1.1", "export out"];
    for command in commands {
        let script = format!("\"$0\" {command} > /dev/full");
        Ran::of(&mut shell(&Folder::new(), &script)).expect(2, "cannot write to stdout");
    }
}

#[test]
fn a_signal_ends_a_run_whose_output_nobody_reads() {
    let folder = Folder::new();
    let run = start(&folder, "mkfifo pipe; exec \"$0\" run utf8/valid/ --json pipe");
    // A run removes its temp folder just before it writes its reports.
    wait_until(|| temp_folders(&folder) == 0);
    signal(&run, "TERM");
    assert_eq!(run.wait_with_output().unwrap().status.code(), Some(2));
}

#[test]
fn the_next_run_removes_what_a_killed_one_left() {
    let folder = Folder::new();
    let mut killed = start(&folder, "exec \"$0\" run core/discovery/ --repeat 1000");
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(temp_folders(&folder) > 0);
    // Its last children may still be writing, which one removal can miss.
    wait_until(|| {
        Ran::of(&mut shell(&folder, "\"$0\" run request/argv/analyze")).expect(0, "PASS");
        temp_folders(&folder) == 0
    });
}

#[test]
#[ignore = "it suspends a run for longer than Core's timeout of 10 s"]
fn a_suspended_run_goes_on_where_it_stopped() {
    let folder = Folder::new();
    let mut run = start(&folder, "exec \"$0\" run core/json/ timeout/cancel/ --strict --verbose");
    let mut stdout = BufReader::with_capacity(1, run.stdout.as_mut().unwrap());
    stdout.read_line(&mut String::new()).unwrap();
    signal(&run, "STOP");
    thread::sleep(Duration::from_secs(12));
    signal(&run, "CONT");
    Ran::from(run.wait_with_output().unwrap()).expect(0, "PASS");
}
