//! A generated sequence that fails becomes a short case file.

use crate::{common::Folder, sloppy_driver::with};

#[test_support::test]
async fn a_failing_sequence_is_shrunk_to_a_case_that_fails_alike() {
    let (folder, driver) = (Folder::new(), with("crashes"));
    let id = "found/sequence/required/basic/seed-7";
    folder
        .harness(&["run", "sequence/required/basic", "--seed", "7", "--adapter", &driver])
        .expect(1, "the sequence has 1 call and is in");

    let own = [id, "--cases", "failed-sequences"];
    folder
        .harness(&[&["run"], &own[..], &["--adapter", &driver]].concat())
        .expect(1, "out of cheese");
    folder.harness(&[&["run"], &own[..]].concat()).expect(0, "1 passed");
    folder.harness(&[&["stage"], &own[..], &["stage"]].concat()).expect(0, "Run the driver");
}
