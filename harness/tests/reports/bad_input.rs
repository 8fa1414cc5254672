use serde_json::json;

use crate::{
    common::{Folder, Ran},
    samples::{FORMAT_1, passing},
};

const GNU: &str = "--targets=linux-x64-gnu";

#[track_caller]
fn assert_refused(ran: &Ran, words: &[&str]) {
    assert_eq!((ran.exit, &*ran.stdout), (2, ""), "{}", ran.text);
    assert!(words.iter().all(|word| ran.text.contains(word)), "{}", ran.text);
}

#[test]
fn a_bad_report_is_refused_by_name_and_nothing_is_written() {
    let table = [
        (FORMAT_1[..FORMAT_1.len() / 2].to_owned(), "cut short"),
        (String::new(), "cut short"),
        (r#"{"name": "some-package"}"#.to_owned(), "not written by `run --json`"),
        ("<?xml version=\"1.0\"?>".to_owned(), "not written by `run --json`"),
        (FORMAT_1.repeat(2), "trailing characters"),
        (r#"{"format": 2}"#.to_owned(), "its format is 2"),
        (FORMAT_1.replace("\"format\": 1", "\"format\": 2"), "its format is 2"),
        (FORMAT_1.replace("\"partition\": null", "\"partition\": \"3/2\""), "not a shard"),
        (FORMAT_1.to_owned(), "repeats good.json"),
    ];
    for (contents, cause) in table {
        let folder = Folder::new();
        folder.write("good.json", FORMAT_1);
        folder.write("bad.json", contents);
        let ran = folder.run(&["matrix", "merge", "good.json", "bad.json", "--html=out.html"]);
        assert_refused(&ran, &["report bad.json", cause]);
        assert!(!folder.path("out.html").exists());
    }
}

#[test]
fn a_missing_or_huge_file_is_refused() {
    let folder = Folder::new();
    assert_refused(&folder.run(&["matrix", "merge", "absent.json"]), &["absent.json"]);
    std::fs::File::create(folder.path("huge.json")).unwrap().set_len((256 << 20) + 1).unwrap();
    assert_refused(&folder.run(&["matrix", "merge", "huge.json"]), &["huge.json", "larger than"]);
}

#[test]
fn a_report_saved_on_windows_or_with_new_members_opens() {
    let (folder, mut report) = (Folder::new(), passing("linux-x64-gnu"));
    report["added_later"] = json!({});
    folder.write("saved.json", format!("\u{feff}{report:#}\n\n").replace('\n', "\r\n"));
    assert_eq!(folder.run(&["matrix", "merge", "saved.json", GNU]).exit, 0);
}

#[test]
fn a_target_that_the_release_lacks_is_refused() {
    let (folder, mut report) = (Folder::new(), passing("darwin-x64"));
    report["release_targets"] = json!(["darwin-x64"]);
    assert_refused(&folder.merge(&[report], &[GNU]), &["does not ship for linux-x64-gnu"]);
    assert_refused(&folder.run(&["matrix", "plan", "--targets=linux"]), &["linux-x64-gnu"]);
}
