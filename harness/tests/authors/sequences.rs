//! A generated sequence that fails becomes a short case file.

use crate::{common::Folder, sloppy_driver::with};

const CASE: &str = "sequence/required/basic";

/// This driver can make one plain call, and little else.
#[test_support::test]
async fn a_failing_sequence_is_shrunk_to_a_case_that_fails_alike() {
    let (folder, driver) = (Folder::new(), with("none"));
    folder
        .harness(&["run", CASE, "--seed", "7", "--adapter", &driver])
        .expect(1, "failed-sequences");
    let file = folder.read("failed-sequences/found--sequence--required--basic--seed-7.toml");
    assert!(file.matches("{ call = ").count() <= 1, "{file}");

    let own = ["found/sequence/required/basic/seed-7", "--cases", "failed-sequences"];
    folder.harness(&[&["run"], &own[..], &["--adapter", &driver]].concat()).expect(1, "1 failed");
    folder.harness(&[&["run"], &own[..]].concat()).expect(0, "1 passed");
    folder.harness(&[&["stage"], &own[..], &["stage"]].concat()).expect(0, "The call must give");
}

#[test_support::test]
async fn no_file_is_written_for_an_adapter_that_fails_a_plain_call() {
    let folder = Folder::new();
    folder.harness(&["run", CASE, "--adapter", &with("crashes")]).expect(1, "out of cheese");
    assert!(!folder.path("failed-sequences").exists());
}
