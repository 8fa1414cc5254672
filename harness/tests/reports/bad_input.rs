use serde_json::json;

use crate::desk::{Answer, Desk, FORMAT_1, passing};

const GNU: &str = "--targets=linux-x64-gnu";

#[track_caller]
fn assert_refused(answer: &Answer, words: &[&str]) {
    assert_eq!((answer.code, &*answer.stdout), (2, ""), "{}", answer.stderr);
    assert!(words.iter().all(|word| answer.stderr.contains(word)), "{}", answer.stderr);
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
        let desk = Desk::new();
        desk.write("good.json", FORMAT_1);
        desk.write("bad.json", contents);
        desk.write("out.html", "the last page");
        let answer = desk.run(&["matrix", "merge", "good.json", "bad.json", "--html=out.html"]);
        assert_refused(&answer, &["report bad.json", cause]);
        assert_eq!(desk.read("out.html"), "the last page");
    }
}

#[test]
fn a_missing_or_huge_file_is_refused() {
    let desk = Desk::new();
    assert_refused(&desk.run(&["matrix", "merge", "absent.json"]), &["absent.json"]);
    std::fs::File::create(desk.path("huge.json")).unwrap().set_len((256 << 20) + 1).unwrap();
    assert_refused(&desk.run(&["matrix", "merge", "huge.json"]), &["huge.json", "larger than"]);
}

#[test]
fn a_report_saved_on_windows_or_with_new_members_opens() {
    let (desk, mut report) = (Desk::new(), passing("linux-x64-gnu"));
    report["added_later"] = json!({});
    desk.write("saved.json", format!("\u{feff}{report:#}\n\n").replace('\n', "\r\n"));
    assert_eq!(desk.run(&["matrix", "merge", "saved.json", GNU]).code, 0);
}

#[test]
fn a_target_that_the_release_lacks_is_refused() {
    let (desk, mut report) = (Desk::new(), passing("darwin-x64"));
    report["release_targets"] = json!(["darwin-x64"]);
    assert_refused(&desk.merge(&[report], &[GNU]), &["does not ship for linux-x64-gnu"]);
    assert_refused(&desk.run(&["matrix", "plan", "--targets=linux"]), &["linux-x64-gnu"]);
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let desk = Desk::new();
    desk.write("in.json", FORMAT_1);
    assert_refused(&desk.run(&["matrix", "merge", "in.json", "--json=./in.json"]), &["in.json"]);
    assert_refused(&desk.run(&["run", "--json=out", "--html=out"]), &["cannot write out"]);
    assert_refused(&desk.run(&["run", "--junit=."]), &["folder"]);
    assert_eq!(desk.read("in.json"), FORMAT_1);
}

#[test]
fn a_file_is_replaced_whole_and_not_rewritten() {
    let desk = Desk::new();
    desk.write("out.html", "the last page");
    std::fs::hard_link(desk.path("out.html"), desk.path("still-open")).unwrap();
    desk.merge(&[passing("linux-x64-gnu")], &[GNU]);
    assert!(desk.read("out.html").ends_with("</html>\n"));
    assert_eq!(desk.read("still-open"), "the last page");
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let desk = Desk::new();
    desk.write("published.html", "the last page");
    std::os::unix::fs::symlink("published.html", desk.path("out.html")).unwrap();
    desk.merge(&[passing("linux-x64-gnu")], &[GNU]);
    assert!(desk.read("published.html").ends_with("</html>\n"));
}
