//! On a host that is slow to start each new executable, a run is slow and still right.
//!
//! This executable stands in for the `career-conformance` command, and so for every fake. Before a
//! staged copy runs for the first time, it waits as it would for the scan that macOS makes.

use std::{
    env,
    fs::File,
    path::Path,
    process::{Command, ExitCode},
    thread,
    time::Duration,
};

use fake_career::Script;

const SCAN_TIME: Duration = Duration::from_millis(150);
/// The scanner's lock file, in the temp folder of the run.
const SCANNER: &str = "scanner.lock";

fn main() -> ExitCode {
    let this = env::current_exe().unwrap();
    if Script::path_for(&this).exists() {
        wait_for_the_scan(&this);
    }
    fake_career::run_if_staged();
    match env::args().nth(1).as_deref() {
        Some("run" | "driver") => career_conformance::cli::main(),
        _ => test_support::run_tests(),
    }
}

/// Executables are scanned one at a time, and each only once.
fn wait_for_the_scan(executable: &Path) {
    let temp = executable.ancestors().find(|folder| folder.join(SCANNER).exists()).unwrap();
    let name = executable.strip_prefix(temp).unwrap().to_string_lossy().replace(['/', '\\'], "-");
    let scanned = temp.join(name);
    if !scanned.exists() {
        let scanner = File::open(temp.join(SCANNER)).unwrap();
        scanner.lock().unwrap();
        if !scanned.exists() {
            thread::sleep(SCAN_TIME);
            File::create(scanned).unwrap();
        }
    }
}

#[test_support::test]
async fn cases_with_short_timeouts_pass_when_every_new_fake_is_scanned() {
    let temp = tempfile::tempdir().unwrap();
    File::create(temp.path().join(SCANNER)).unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args(["run", "--strict", "probe/timeout/", "timeout/child/", "timeout/cancel/"])
        .envs(["TMPDIR", "TMP", "TEMP", "XDG_CACHE_HOME"].map(|name| (name, temp.path())))
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && text.contains("to start a program here"), "{text}");
}
