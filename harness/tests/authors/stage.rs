use std::{env::consts::EXE_SUFFIX, fs::File, process::Command};

use crate::common::{Folder, HARNESS};

/// What the Rust adapter's driver says to the messages of the stage in `world`.
pub(crate) fn play(folder: &Folder) -> String {
    let messages = File::open(folder.path("world/messages.jsonl")).unwrap();
    let output = Command::new(HARNESS).arg("driver").stdin(messages).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test_support::test]
async fn the_directions_reproduce_the_fault() {
    // Any command that is printed must survive this name.
    let (folder, awkward) = (Folder::new(), "Zoë's $HOME");
    let case = "privacy/error/document-in-a-warning";
    folder
        .harness(&["stage", case, "world"])
        .expect(0, "The call must give error unexpected_stderr.");
    assert!(play(&folder).contains(r#""code":"unexpected_stderr""#));
    assert!(folder.read("world/journal/events.jsonl").contains("resume.analyze"));

    let directions = folder.harness(&["stage", case, awkward]).text;
    let command = directions.lines().find(|line| line.contains("resume analyze")).unwrap();
    if cfg!(unix) {
        let core = Command::new("sh").args(["-c", command]).output().unwrap();
        assert!(core.status.success());
        assert_eq!(core.stderr, career_cases::CANARY.as_bytes());
    }
}

#[test_support::test]
async fn steps_are_listed_in_order() {
    let ran = Folder::new().harness(&["stage", "timeout/cancel/waiting-child", "world"]);
    ran.expect(
        0,
        "  1. send line 1: start
  2. send line 2: a call that warms the route
  3. wait for the answer with id 1
  4. send line 3: the case's own call
  5. wait until the journal shows one more run of explicit waiting
  6. send line 4: cancel call 2
  7. wait for the answer with id 2
",
    );
}

#[test_support::test]
async fn a_later_core_is_made_ready() {
    let folder = Folder::new();
    let ran = folder.harness(&["stage", "resolver/changed/replaced-by-an-impostor", "world"]);
    ran.expect(0, "  4. move the files in ");
    let impostor = folder.path(&format!("world/step-4/career{EXE_SUFFIX}"));
    assert_eq!(Command::new(impostor).arg("operations").output().unwrap().status.code(), Some(1));
}

#[test_support::test]
async fn a_folder_in_use_is_left_alone() {
    let folder = Folder::new();
    folder.write("world/input.json", "mine");
    folder.harness(&["stage", "request/argv/analyze", "world"]).expect(2, "is not empty");
    assert_eq!(folder.read("world/input.json"), "mine");
    folder
        .harness(&["stage", "request/argv", "new"])
        .expect(2, "give a whole one, such as request/argv/");
    assert!(!folder.path("new").exists());
}
