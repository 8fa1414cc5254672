//! When a run cannot go on, it says why and leaves nothing behind.

use std::{
    fs,
    process::{Command, Stdio},
};

use crate::{
    common::{Folder, HARNESS, Ran},
    sloppy_driver::with,
};

/// `run`, with a temp folder of its own.
fn command(temp: &Folder, arguments: &[&str]) -> Command {
    let mut command = Command::new(HARNESS);
    command
        .arg("run")
        .args(arguments)
        .envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, temp.path(""))));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn assert_is_empty(temp: &Folder) {
    let left: Vec<_> = fs::read_dir(temp.path("")).unwrap().collect();
    assert!(left.is_empty(), "{left:?}");
}

fn run(arguments: &[&str]) -> Ran {
    let temp = Folder::new();
    let ran = Ran::of(&mut command(&temp, arguments));
    assert_is_empty(&temp);
    ran
}

#[test_support::test]
async fn what_is_missing_is_named() {
    run(&["--core", "no/such/career"]).expect(2, "no/such/career");
    run(&["--adapter", "no-such-driver"]).expect(2, "\"no-such-driver\" is not on PATH");
    run(&["--adapter", "no/such/driver"]).expect(2, "cannot start the driver");
    run(&["--release", "99.0.0"]).expect(2, "release 99.0.0 is not known");
    run(&["utf8/", "uft8/"]).expect(2, "no case matches \"uft8/\"");
    run(&["timeout/default"]).expect(2, "add --slow");
}

#[test_support::test]
async fn a_crash_is_shown_with_the_drivers_last_words() {
    run(&["--adapter", &with("crashes-at-once")]).expect(2, "out of cheese");
    run(&["request/argv/analyze", "--adapter", &with("crashes")]).expect(1, "out of cheese");
    run(&["--adapter", &with("crashes")]).expect(2, "the driver failed in each of its first");
}

#[test_support::test]
#[ignore = "takes half a minute"]
async fn a_hang_is_waited_out_and_named() {
    run(&["--adapter", &with("hangs-at-once")]).expect(2, "did not say `hello` within");
    run(&["probe/timeout/catalog", "--strict", "--adapter", &with("hangs")])
        .expect(1, "no answer after");
}

#[test_support::test]
async fn an_unusable_temp_folder_is_named() {
    let temp = Folder::new();
    temp.write("file", "");
    let mut command = command(&temp, &["utf8/"]);
    command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, temp.path("file"))));
    Ran::of(&mut command).expect(2, "set TMPDIR");
}

#[cfg(unix)]
#[test_support::test]
async fn few_descriptors_mean_fewer_jobs_or_are_named() {
    let limited = |files: u32, options: &str| {
        let script = format!("ulimit -n {files} && exec \"$0\" run utf8/ {options}");
        Ran::of(Command::new("/bin/sh").args(["-c", &script, HARNESS]))
    };
    limited(63, "").expect(2, "at least 64 open files");
    limited(64, "").expect(0, "PASS");
    limited(64, "--jobs 32").expect(2, "Too many open files");
}

#[test_support::test]
async fn a_closed_stdout_does_not_change_the_verdict() {
    let temp = Folder::new();
    let mut harness = command(&temp, &["utf8/valid/"]).spawn().unwrap();
    drop(harness.stdout.take());
    Ran::from(harness.wait_with_output().unwrap()).expect(0, "");
    assert_is_empty(&temp);
}

#[cfg(unix)]
#[test_support::test]
async fn ctrl_c_ends_every_process() {
    use std::{
        fs::File,
        thread,
        time::{Duration, Instant},
    };

    use fake_career::journal::{Journal, POLL, Process};
    use walkdir::WalkDir;

    let temp = Folder::new();
    let mut harness = command(&temp, &["timeout/default", "--slow"]).spawn().unwrap();
    let files =
        || WalkDir::new(temp.path("")).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let is_waiting = |path: &std::path::PathBuf| {
        path.ends_with("journal")
            && Journal::at(path).processes().is_ok_and(|all| all.iter().any(Process::has_waited))
    };
    let deadline = Instant::now() + Duration::from_secs(25);
    while !files().any(|path| is_waiting(&path)) {
        assert!(Instant::now() < deadline && harness.try_wait().unwrap().is_none());
        thread::sleep(POLL);
    }
    let locks: Vec<File> =
        files().filter(|it| it.extension() == Some("lock".as_ref())).flat_map(File::open).collect();
    assert!(locks.iter().any(|lock| lock.try_lock_shared().is_err()));

    let interrupt = format!("kill -INT {}", harness.id());
    assert!(Command::new("/bin/sh").args(["-c", &interrupt]).status().unwrap().success());
    Ran::from(harness.wait_with_output().unwrap()).expect(2, "interrupted after 0 of 1 cases");
    assert!(locks.iter().all(|lock| lock.try_lock_shared().is_ok()));
    assert_is_empty(&temp);
}

#[cfg(unix)]
#[test_support::test]
async fn a_temp_folder_that_path_cannot_name_fails_no_adapter() {
    let temp = Folder::new();
    temp.write("12:30/file", "");
    let mut command = command(&temp, &["resolver/order/"]);
    Ran::of(command.env("TMPDIR", temp.path("12:30"))).expect(0, "PASS");
    temp.harness(&["stage", "resolver/order/path-alone", "a:b"]).expect(2, "entry of PATH");
}
