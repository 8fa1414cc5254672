//! A driver whose adapter runs `CAREER_CLI_PATH` with one flaw, to show that the checks which
//! every case gets do bite.

use std::{
    env, fs,
    io::{self, Write},
    net::TcpStream,
    process::{self, Command, Stdio},
    thread,
};

use career_conformance::protocol::{Invoke, Start, ToDriver};
use serde_json::{Value, json};

use crate::{common::Folder, driver};

const FLAG: &str = "--as-sloppy-driver";

pub(crate) fn with(flaw: &str) -> String {
    format!("'{}' {FLAG} {flaw}", env::current_exe().unwrap().display())
}

pub(crate) fn serve_if_asked() {
    let [_, flag, flaw] = &env::args().collect::<Vec<_>>()[..] else { return };
    if flag != FLAG {
        return;
    }
    let (mut world, mut calls) = (None, 0);
    let restarts = flaw.starts_with("restarts-");
    let flaw = flaw.trim_start_matches("restarts-");
    if restarts {
        fs::write(format!("driver-{}", process::id()), "").unwrap();
    }
    for line in io::stdin().lines() {
        match (serde_json::from_str(&line.unwrap()).unwrap(), flaw) {
            (ToDriver::Start(_), "crashes-at-once") | (ToDriver::Invoke(_), "crashes") => {
                panic!("out of cheese")
            }
            (ToDriver::Start(_), "hangs-at-once") | (ToDriver::Invoke(_), "hangs") => loop {
                thread::park();
            },
            (ToDriver::Start(start), _) => {
                let mut hello = driver::hello(&[]);
                hello["features"] = json!(restarts.then_some(["restart"]));
                println!("{}", hello.to_string().replace("RELEASE", &start.release));
                world = Some(start);
            }
            (ToDriver::Invoke(call), _) => {
                calls += 1;
                let is_worn = flaw == "second-call-keeps-newline" && calls > 1;
                let flaw = if is_worn { "keeps-newline" } else { flaw };
                println!("{}", answer(world.as_ref().unwrap(), &call, flaw));
            }
            _ => {}
        }
    }
    process::exit(0);
}

fn answer(world: &Start, call: &Invoke, flaw: &str) -> Value {
    let document = call.input.clone().unwrap_or_default();
    let core = |arguments: &[&str], input: &str| {
        let mut command = Command::new(&world.env["CAREER_CLI_PATH"]);
        command.args(arguments).args(["--format", "json-compact"]);
        command.envs((flaw == "document-in-environment").then_some(("DOCUMENT", &document)));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    };
    let refusal = |detail: Value| {
        let mut refusal = driver::error("cli_failure");
        (refusal["id"], refusal["error"]["detail"]) = (call.id.into(), detail);
        refusal
    };
    match flaw {
        "document-in-error" => return refusal(document.into()),
        "path-in-error" => return refusal(json!([world.cwd])),
        "document-in-log" => eprintln!("{document}"),
        "document-late-in-log" => eprintln!("{}{document}", "\n".repeat(2 << 20)),
        "keeps-newline" => eprintln!(
            "{}\nsent",
            document.lines().find(|line| line.contains("schema_version")).unwrap_or_default()
        ),
        "path-in-log" => eprintln!("{}", world.cwd.display()),
        "document-in-file" => fs::write(world.cwd.join("last-request"), &document).unwrap(),
        "document-in-arguments" => drop(core(&["operations", &document], "")),
        "document-to-probe" => drop(core(&["operations"], &document)),
        "phones-home" => {
            drop(TcpStream::connect(&world.env["HTTP_PROXY"]["http://".len()..]).unwrap());
        }
        _ => {}
    }
    let sent = if flaw == "trims-document" { document.trim() } else { &document };
    let printed = core(&["resume", "analyze", "--input", "-"], sent);
    let json = match flaw {
        "rewrites-result" => format!("{:#}", serde_json::from_str::<Value>(&printed).unwrap()),
        "keeps-newline" => printed,
        _ => printed.trim_end().to_owned(),
    };
    json!({ "type": "result", "id": call.id, "json": json })
}

#[test_support::test]
async fn each_flaw_is_found_under_its_requirement() {
    const PLAIN: &str = "request/argv/analyze";
    Folder::new().harness(&["run", PLAIN, "--adapter", &with("none")]).expect(0, "1 passed");
    for (flaw, case, requirement, seen) in [
        ("document-in-error", PLAIN, "PRV-1", "one that holds the private input"),
        ("path-in-error", PLAIN, "PRV-1", "one that holds a path"),
        ("document-in-log", PLAIN, "PRV-1", "the private input"),
        ("document-late-in-log", PLAIN, "PRV-1", "the private input"),
        ("path-in-log", PLAIN, "PRV-1", "a path"),
        ("document-in-file", PLAIN, "PRV-2", "last-request"),
        ("document-in-arguments", PLAIN, "PRV-2", "in the arguments of explicit"),
        ("document-in-environment", PLAIN, "PRV-2", "in the environment of explicit"),
        ("document-to-probe", "probe/gets-no-input", "PRB-3", "went to a probe of explicit"),
        ("phones-home", "privacy/network/no-telemetry", "PRV-4", "a connection"),
        ("trims-document", PLAIN, "REQ-4", "first differ at byte"),
        ("rewrites-result", PLAIN, "REQ-1", r"at byte 1: `{\n"),
    ] {
        let (ran, report) = Folder::new().run(&[case, "--adapter", &with(flaw)]);
        ran.expect(1, &format!("repeat  career-conformance run {case} --adapter"));
        let mut findings = report.cases[0].findings.iter();
        let found = findings
            .any(|it| it.requirement.as_deref() == Some(requirement) && it.seen.contains(seen));
        assert!(found, "{flaw}:\n{}", ran.text);
    }
}
