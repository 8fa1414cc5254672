//! Text from a driver, a Core or another machine's report stays text in every format.

use serde_json::{Value, json};

use crate::{
    common::{Folder, Ran},
    samples::{assert_verdict, between, failing},
};

/// Markup of each format, which must come through as it is.
const MARKUP: &str =
    "</script></pre></code><img src=x onerror=alert(1)>]]><!--\"'&amp; `|[a](b) %0A";
/// Characters and commands that steer a terminal, a reader or a CI runner, which must not.
const STEERING: &str =
    "\n\n# title\r\n::stop-commands::x\n##[error]x\u{1b}[2J\0\u{200f}\u{202e}\u{ffff}";

fn assert_harmless(folder: &Folder, ran: &Ran) {
    assert_verdict(folder, ran, "fail");
    let (junit, summary, page) =
        (folder.read("out.xml"), folder.read("summary.md"), folder.read("out.html"));
    for text in [&ran.stdout, &junit, &summary, &page, &folder.read("out.json")] {
        assert!(!text.contains(['\r', '\u{1b}', '\0', '\u{200f}', '\u{202e}', '\u{ffff}']));
        assert!(!text.contains("\n# title") && !text.contains("##["));
    }

    for command in ran.stdout.lines().filter(|line| line.trim_start().starts_with("::")) {
        let (head, _) = command[2..].split_once("::").unwrap();
        assert!(
            head.starts_with("error title=") || head.starts_with("warning title="),
            "{command}"
        );
        assert!(!head.contains(',') && !command.contains("(b) %0A"), "{command}");
    }

    assert_only(
        &junit,
        "testsuites testsuite properties property testcase failure error skipped system-out",
    );
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(
        &mut rendered,
        pulldown_cmark::Parser::new_ext(&summary, pulldown_cmark::Options::all()),
    );
    assert_only(
        &format!("<div>{rendered}</div>"),
        "div h2 p b ul li code table tr th td details summary pre",
    );

    assert!(!page.contains("<img") && !page.contains("<!--"));
    assert_eq!(page.matches("</script>").count(), 2);
    let data: Value =
        serde_json::from_str(between(&page, "application/json\">", "</script>")).unwrap();
    let text = |index: &Value| data["texts"][index.as_u64().unwrap() as usize].as_str().unwrap();
    let facts = data["cases"][0]["results"][0]["facts"].as_array().unwrap();
    let seen = text(&facts.iter().find(|fact| text(&fact[0]) == "Seen").unwrap()[1]);
    assert!(seen.contains(MARKUP), "{seen}");
}

/// Checks that `xml` has only these elements, and the markup as text.
fn assert_only(xml: &str, elements: &str) {
    let document = roxmltree::Document::parse(xml).unwrap();
    for name in document.descendants().filter(|it| it.is_element()).map(|it| it.tag_name().name()) {
        assert!(elements.split(' ').any(|allowed| allowed == name), "<{name}>");
    }
    assert!(
        document.descendants().any(|node| node.text().is_some_and(|text| text.contains(MARKUP)))
    );
}

#[test]
fn in_every_string_of_a_report() {
    fn poison(key: &str, value: &mut Value) {
        let enums = "verdict execution kind subjects level status check lacks standing";
        match value {
            _ if enums.split(' ').any(|it| it == key) => {}
            Value::String(text) => text.extend([MARKUP, STEERING]),
            Value::Array(items) => items.iter_mut().for_each(|item| poison(key, item)),
            Value::Object(members) => {
                members.iter_mut().for_each(|(key, value)| poison(key, value));
            }
            _ => {}
        }
    }
    let mut reports = [failing("linux-x64-gnu"), failing("darwin-x64")];
    (reports[1]["execution"], reports[1]["emulator"]) = (json!("emulated"), json!("qemu"));
    (reports[1]["filters"], reports[1]["suite"]) = (json!(["utf8/"]), json!("other"));
    reports.iter_mut().for_each(|report| poison("", report));
    reports
        .iter_mut()
        .for_each(|report| report["release_targets"].as_array_mut().unwrap().truncate(1));
    let folder = Folder::new();
    assert_harmless(&folder, &folder.merge(&reports, &[]));
}

#[cfg(unix)]
#[test]
fn from_a_driver() {
    let (folder, text) = (Folder::new(), format!("{MARKUP}{STEERING}"));
    let release = career_matrix::Release::default().version;
    let hello =
        json!({"type": "hello", "protocol": 1, "name": text, "version": text, "release": release});
    let error =
        json!({"schema_version": "career.pi_error.v1", "code": "internal_error", "message": text});
    folder.write("hello", format!("{hello}\n"));
    folder.write("error", format!("{}\n", json!({"type": "error", "id": 1, "error": error})));
    let script = r#"read -r start; cat hello
        while read -r line; do
            case $line in *'"invoke"'*) n=$((n + 1)); sed "s/\"id\":1/\"id\":$n/" error; esac
        done"#;
    folder.write("driver.sh", script);
    let run = ["run", "request/argv/analyze", "--adapter=sh driver.sh"];
    assert_harmless(&folder, &folder.run(&[&run[..], &crate::samples::ALL_FORMATS].concat()));
}
