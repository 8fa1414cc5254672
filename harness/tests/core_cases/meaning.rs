//! The requirements that only a real Core can be held to, each with a real Core that breaks it.

use career_conformance::report::Status;
use career_matrix::Release;

use crate::{
    real,
    support::{Ran, release_file, run, stage},
};

pub(crate) const PROVED_ON_THE_REAL_CORE: [&str; 3] = ["COR-15", "COR-19", "COR-20"];

/// Runs `cases` on a copy of the real Core in which a word of its own is replaced.
#[cfg(target_os = "linux")]
fn with_word_replaced(word: &str, replacement: &str, cases: &str) -> Ran {
    use std::fs;

    let (stage, mut binary) = (stage(), fs::read(real::core()).unwrap());
    let places = Vec::from_iter(memchr::memmem::find_iter(&binary, word));
    assert!(!places.is_empty(), "the real Core holds no {word:?}");
    for at in places {
        binary[at..][..word.len()].copy_from_slice(replacement.as_bytes());
    }
    // Another test's child may still hold a file that this process writes, and then it cannot be run.
    let (written, changed) = (stage.root().join("written"), stage.root().join("career"));
    fs::write(&written, binary).unwrap();
    assert!(
        std::process::Command::new("cp").arg(written).arg(&changed).status().unwrap().success()
    );
    fake_career::set_executable(&changed, true).unwrap();
    Ran::of(&mut run(changed, &[cases]))
}

#[test]
fn a_case_that_needs_judgement_does_not_apply_to_the_fake() {
    let stage = stage();
    for core in ["fake".into(), stage.core(Default::default()).unwrap()] {
        let ran = Ran::of(&mut run(core, &["core/meaning/", "core/corpus/"]));
        let mut skipped =
            ran.passes().says("the judgement of a real Core").with(Status::NotApplicable);
        assert!(skipped.any(|case| case.id == "core/corpus/match"));
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs the real Core"]
fn a_lost_alias_is_caught() {
    with_word_replaced("amazon web services", "amazon web cervices", "core/meaning/")
        .fails_only("COR-15");
}

#[test]
#[ignore = "needs the real Core"]
fn each_known_defect_fails_its_requirement_when_it_is_not_on_record() {
    let stage = stage();
    let release = Release { known_defects: Vec::new(), ..real::release() };
    let file = release_file(&stage, &release);
    let cases = ["core/meaning/alias/", "core/meaning/dates", "core/meaning/{curly,decimal}*"];
    for ((requirement, cases), failures) in
        PROVED_ON_THE_REAL_CORE.into_iter().zip(cases).zip([1, 1, 2])
    {
        let ran = Ran::of(run(real::core(), &[cases]).arg("--release").arg(&file));
        assert_eq!(ran.fails_only(requirement).with(Status::Failed).count(), failures);
    }
}
