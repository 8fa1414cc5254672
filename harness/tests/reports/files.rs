//! No output destroys a file of the user's, and no old verdict outlives a run that gave none.

use crate::{
    common::Folder,
    samples::{ALL_FORMATS, FORMAT_1, passing},
};

const GNU: &str = "--targets=linux-x64-gnu";
const CASE: &str = "request/operation/unknown";

/// A folder with an earlier page at `out.html`, and that page's text.
fn with_a_page() -> (Folder, String) {
    let folder = Folder::new();
    folder.merge(&[passing("darwin-x64")], &["--targets=darwin-x64"]).expect(0, "PASS");
    let page = folder.read("out.html");
    (folder, page)
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::new();
    folder.write("in.json", FORMAT_1);
    let commands: [&[&str]; 4] = [
        &["matrix", "merge", "in.json", "--json=./in.json"],
        &["run", "--release=in.json", "--json=in.json"],
        &["run", "--json=new/out", "--html=./new/out"],
        &["run", "--write-known-failures=out", "--junit=out"],
    ];
    for command in commands {
        folder.run(command).expect(2, "another use");
    }
    folder.run(&["run", "--junit=."]).expect(2, "it is a folder");
    assert_eq!(folder.read("in.json"), FORMAT_1);
}

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let (folder, _) = with_a_page();
    folder.write("notes.txt", "Ask Ada.");
    folder.write("package.json", r#"{"name": "mine", "format": 1}"#);
    folder.write("index.html", "<!DOCTYPE html><p>Mine");
    folder.write("cases.json", "[]");
    let commands: [(&[&str], &str); 9] = [
        // This is what a shell makes of `matrix merge --json *.json`.
        (&["matrix", "merge", "--json", "0.json", "1.json"], "0.json"),
        (&["run", CASE, "--json", "out.json"], "out.json"),
        (&["run", CASE, "--json", "package.json"], "package.json"),
        (&["run", CASE, "--junit", "out.html"], "out.html"),
        (&["run", CASE, "--html", "index.html"], "index.html"),
        (&["run", CASE, "--write-known-failures", "notes.txt"], "notes.txt"),
        (&["diff", "0.1.1", "0.2.0", "--json", "0.json"], "0.json"),
        (&["run", CASE, "--json", "new/../notes.txt"], "notes.txt"),
        (&["export", "."], "cases.json"),
    ];
    for (command, file) in commands {
        let before = folder.read(file);
        folder.run(command).expect(2, file);
        assert_eq!(folder.read(file), before, "{command:?}");
    }
}

#[test]
fn an_empty_file_or_an_earlier_output_is_replaced() {
    let folder = Folder::new();
    folder.write("out.json", "");
    for _ in 0..2 {
        folder.run(&[&["run", CASE], &ALL_FORMATS[..]].concat()).expect(0, "PASS");
        folder.run(&["export", "."]).expect(0, "cases.json");
    }
}

#[test]
fn a_command_with_no_verdict_leaves_no_earlier_one() {
    let folder = Folder::new();
    let assert_none_is_left = || {
        assert!(["out.json", "out.xml", "out.html"].iter().all(|it| !folder.path(it).exists()));
    };
    for mistake in
        ["uft8/", "--core=absent", "--cases=absent", "--known-failures=absent", "--partition=5/4"]
    {
        folder.run(&[&["run", CASE], &ALL_FORMATS[..]].concat()).expect(0, "PASS");
        folder.run(&[&["run", CASE, mistake], &ALL_FORMATS[..]].concat()).expect(2, "error");
        assert_none_is_left();
    }
    let diff = ["diff", "0.1.1", "0.1.1", "--json=out.json", "--html=out.html"];
    assert!(folder.run(&diff).exit < 2 && folder.path("out.json").exists());
    folder.run(&[&diff[..], &["--coverage"]].concat()).expect(2, "needs a live Core");
    assert_none_is_left();
    folder.merge(&[passing("linux-x64-gnu")], &[GNU]).expect(0, "PASS");
    folder.merge(&[passing("linux-x64-gnu")], &["absent.json"]).expect(2, "absent.json");
    assert_none_is_left();
}

#[test]
fn a_file_is_replaced_whole_and_not_rewritten() {
    let (folder, page) = with_a_page();
    std::fs::hard_link(folder.path("out.html"), folder.path("still-open")).unwrap();
    folder.merge(&[passing("linux-x64-gnu")], &[GNU]);
    assert_ne!(folder.read("out.html"), page);
    assert_eq!(folder.read("still-open"), page);
}

#[cfg(unix)]
#[test]
fn a_private_file_stays_private() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let (folder, _) = with_a_page();
    fs::set_permissions(folder.path("out.html"), fs::Permissions::from_mode(0o600)).unwrap();
    folder.merge(&[passing("linux-x64-gnu")], &[GNU]).expect(0, "PASS");
    assert_eq!(folder.path("out.html").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_even_before_its_file_exists() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("published.html", folder.path("out.html")).unwrap();
    for _ in 0..2 {
        folder.merge(&[passing("linux-x64-gnu")], &[GNU]).expect(0, "PASS");
        assert!(folder.path("out.html").is_symlink());
        assert!(folder.read("published.html").ends_with("</html>\n"));
    }
}

#[cfg(unix)]
#[test]
fn a_stream_is_added_to_wherever_a_shell_has_sent_it() {
    use std::process::Command;

    use crate::common::{HARNESS, Ran};

    let folder = Folder::new();
    let table = [
        ("--json /dev/stdout >> log", "\"verdict\": \"pass\""),
        ("--json /dev/stderr 2>> log", "\"verdict\": \"pass\""),
        ("--junit /dev/fd/3 3>> log", "<testsuites"),
        ("--json /dev/null --junit /dev/null >> log", "PASS"),
        ("--write-known-failures /dev/stdout >> log", "format = 1"),
    ];
    for (redirection, expected) in table {
        folder.write("log", "An earlier line.\n");
        let script = format!("\"$0\" run {CASE} {redirection}");
        let mut shell = Command::new("/bin/sh");
        Ran::of(shell.args(["-c", &script, HARNESS]).current_dir(folder.path(""))).expect(0, "");
        let log = folder.read("log");
        assert!(log.starts_with("An earlier line.\n") && log.contains(expected), "{script}: {log}");
    }
}

#[cfg(unix)]
#[test]
fn a_report_reaches_a_stdout_that_is_a_socket() {
    use std::os::{fd::OwnedFd, unix::net::UnixStream};

    let (ours, theirs) = UnixStream::pair().unwrap();
    let folder = Folder::new();
    let run = ["run", CASE, "--junit=/dev/stdout"];
    let mut harness = folder.command(&run).stdout(OwnedFd::from(theirs)).spawn().unwrap();
    assert!(std::io::read_to_string(ours).unwrap().contains("<testsuites"));
    assert!(harness.wait().unwrap().success());
}
