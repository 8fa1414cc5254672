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
fn a_bad_report_is_refused_by_name_and_nothing_is_overwritten() {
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
        folder.write("out.html", "the last page");
        let ran = folder.run(&["matrix", "merge", "good.json", "bad.json", "--html=out.html"]);
        assert_refused(&ran, &["report bad.json", cause]);
        assert_eq!(folder.read("out.html"), "the last page");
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

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::new();
    folder.write("in.json", FORMAT_1);
    assert_refused(&folder.run(&["matrix", "merge", "in.json", "--json=./in.json"]), &["in.json"]);
    assert_refused(&folder.run(&["run", "--json=out", "--html=out"]), &["cannot write out"]);
    assert_refused(&folder.run(&["run", "--junit=."]), &["folder"]);
    assert_refused(&folder.run(&["run", "--release=in.json", "--json=in.json"]), &["another use"]);
    assert_eq!(folder.read("in.json"), FORMAT_1);
}

#[test]
fn a_file_is_replaced_whole_and_not_rewritten() {
    let folder = Folder::new();
    folder.write("out.html", "the last page");
    std::fs::hard_link(folder.path("out.html"), folder.path("still-open")).unwrap();
    folder.merge(&[passing("linux-x64-gnu")], &[GNU]);
    assert!(folder.read("out.html").ends_with("</html>\n"));
    assert_eq!(folder.read("still-open"), "the last page");
}

#[cfg(unix)]
#[test]
fn a_private_file_stays_private() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let folder = Folder::new();
    folder.write("out.html", "the last page");
    fs::set_permissions(folder.path("out.html"), fs::Permissions::from_mode(0o600)).unwrap();
    folder.merge(&[passing("linux-x64-gnu")], &[GNU]).expect(0, "PASS");
    assert_eq!(folder.path("out.html").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let folder = Folder::new();
    folder.write("published.html", "the last page");
    std::os::unix::fs::symlink("published.html", folder.path("out.html")).unwrap();
    folder.merge(&[passing("linux-x64-gnu")], &[GNU]);
    assert!(folder.read("published.html").ends_with("</html>\n"));
}
