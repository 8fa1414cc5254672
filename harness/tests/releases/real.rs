//! The real Core, against the files that are built in for it.

use std::env;

use career_matrix::Release;
use fake_career::{Action, Edit, Faults, Script};
use serde_json::json;

use crate::support::CoreFolder;

const REFRESH: &str = "the cases have changed; see \"After a change to the cases or the corpus\" in \
                       docs/core-releases.md";

fn real_core() -> String {
    let path = env::var("CAREER_REAL_CORE").expect("CAREER_REAL_CORE names a real `career`");
    std::path::absolute(path).unwrap().display().to_string()
}

/// Captures the real Core, and returns what its release file holds.
fn capture(folder: &CoreFolder) -> Release {
    Release::from_file(folder.path(&folder.capture(&real_core(), "real"))).unwrap()
}

#[test]
#[ignore = "needs a real Core"]
fn the_built_in_release_and_baseline_are_what_the_real_core_gives() {
    let folder = CoreFolder::new();
    let release = capture(&folder);
    assert_eq!(Release::known(&release.version).as_ref(), Some(&release));

    let diff = folder.diff(&release.version.to_string(), &real_core());
    // On Windows the usage text names `career.exe`.
    assert!(
        diff.changes().iter().all(|it| cfg!(windows) && it.starts_with("cosmetic")),
        "{}",
        diff.text
    );
    assert_eq!(diff.answers["only_new"], json!([]), "{REFRESH}");
}

#[test]
#[ignore = "needs a real Core"]
fn one_changed_limit_in_the_real_core_is_the_one_change() {
    let folder = CoreFolder::new();
    let version = capture(&folder).version.to_string();
    let edit = Edit::Set("/properties/text/maxLength".into(), "40000".into());
    let faults = Faults::on("schema.export:career.resume_input.v1", [Action::Edit(edit)]);
    let script =
        Script { real_core: Some(real_core().into()), ..folder.stage.script("core", faults) };
    let changed = folder.stage.install(format!("changed{}", env::consts::EXE_SUFFIX), &script);
    let changed = changed.unwrap().display().to_string();
    for old in [version, real_core()] {
        let mut changes = folder.diff(&old, &changed).changes();
        // The fake in front reports a closed stdout in its own words, and takes time and memory.
        changes.retain(|it| !it.starts_with("cosmetic answers") && !it.contains(" performance "));
        assert_eq!(changes, ["breaking schemas career.resume_input.v1 /properties/text/maxLength"]);
    }
}
