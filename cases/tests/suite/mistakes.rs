use career_cases::{Body, Level, Suite};

const FILE: &str = r#"[defaults]
expect.operations.explicit = 1

[[case]]
id = "mine/exit"
covers = ["ENV-1"]
why = "An example."
stage.explicit.on."*" = [{ exit = 1 }]
expect.error = "cli_failure"

[case.variants]
plain = {}
hardened = { covers = ["ENV-2"], call.timeout_ms = 5 }
"#;

fn load(text: &str) -> Result<Suite, String> {
    let mut suite = Suite::default();
    suite.add_text("mine.toml", text).map(|()| suite).map_err(|error| error.to_string())
}

#[test]
fn a_variant_overlays_its_case_which_overlays_the_defaults() {
    let suite = load(FILE).unwrap();
    let [hardened, plain] = suite.cases().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((&*plain.id, plain.level), ("mine/exit/plain", Level::Required));
    assert_eq!((&*hardened.id, hardened.level), ("mine/exit/hardened", Level::Hardened));
    let Body::Adapter(body) = &hardened.body else { panic!() };
    assert_eq!(body.call.timeout_ms, Some(5));
    assert!(body.expect.operations["explicit"].admits(1) && !body.expect.accepts_result());
}

#[test]
fn a_file_saved_on_windows_gives_the_same_cases_and_digest() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("\u{feff}{}", FILE.replace('\n', "\r\n"));
    std::fs::write(folder.path().join("MINE.TOML"), text).unwrap();
    let (clean, mut saved) = (load(FILE).unwrap(), Suite::default());
    saved.add_folder(folder.path()).unwrap();
    assert!(clean.cases().eq(saved.cases()));
    assert_eq!(clean.digest(), saved.digest());
}

#[test]
fn a_case_for_core_is_told_how_its_id_must_start() {
    let text = r#"[[case]]
        id = "mine/blank"
        covers = ["COR-5"]
        why = "An example."
        call = { operation = "job.normalize", input.set."/text" = "" }
        expect.error = "source_text_empty""#;
    let report = "mine.toml:1: a case that covers COR-5 needs an id that starts with `core/`";
    assert_eq!(load(text).err().unwrap(), report);
    load(&text.replace("mine/", "core/")).unwrap();
}

#[test]
fn a_mistake_is_reported_with_its_file_line_and_cause() {
    for (right, wrong, report) in [
        ("An example.\"", "An example.", "mine.toml:7: invalid basic string"),
        ("[defaults]", "[default]", "mine.toml:1: unknown key `default`"),
        ("[defaults]", "format = 2\n[defaults]", "mine.toml:1: this version reads only format 1"),
        ("[[case]]", "[case]", "mine.toml:4: write `[[case]]`"),
        ("expect.operations", "expect.operation", "mine.toml:2: unknown field `operation`"),
        ("mine/exit", "Mine/../exit", "mine.toml:5: \"Mine/../exit\" is not a case id"),
        ("ENV-1", "ENV-9", "mine.toml:6: there is no requirement \"ENV-9\""),
        ("exit = 1", "exti = 1", "mine.toml:8: unknown variant `exti`"),
        ("exit = 1", "stdout.hex = \"xyz\"", "mine.toml:8: expected text, a list of parts"),
        ("cli_failure", "cli_fail", "mine.toml:9: unknown variant `cli_fail`"),
        ("why = \"An example.\"", "", "mine.toml:13: missing field `why`"),
        ("timeout_ms = 5", "timeout_ms = \"5\"", "mine.toml:13: invalid type: string"),
        ("[\"ENV-2\"]", "[]", "mine.toml:13: `covers` names no requirement"),
        (
            "plain = {}",
            "plain.expect.runs.path = 0",
            "mine.toml:12: the stage has no fake named \"path\"",
        ),
        ("plain = {}", "plain.during = [{ cancel = \"x\" }]", "mine.toml:12: no call named \"x\""),
    ] {
        let error = load(&FILE.replace(right, wrong)).map(drop).unwrap_err();
        assert!(error.starts_with(report), "{error}");
    }
}

#[test]
fn an_id_cannot_be_used_twice() {
    let error = load(FILE).unwrap().add_text("again.toml", FILE).unwrap_err().to_string();
    assert_eq!(error, "again.toml:13: there is already a case called mine/exit/hardened");
}

#[test]
fn a_folder_without_cases_is_a_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let error = Suite::default().add_folder(folder.path()).unwrap_err().to_string();
    assert!(error.ends_with("it holds no .toml file with a [[case]]"), "{error}");
}

#[test]
fn a_size_or_count_that_could_not_be_run_is_refused() {
    let nested =
        "{ repeat = { times = 200, steps = [{ repeat = { times = 200, steps = ['warm'] } }] } }";
    for (wrong, cause) in [
        ("call.input = true", "expected false, or text"),
        ("stage.env.HOME = true", "expected false, or text"),
        ("call.pad_to = 99999999999", "the limit is 268435456"),
        ("after = [{ call.pad_to = 99999999999 }]", "the limit is 268435456"),
        ("call.input = { repeat = 'four', times = 268435456 }", "at most 2^28 bytes"),
        ("call.on.x = [{ stdout = { repeat = '${stdin}', times = 9999 } }]", "the limit is"),
        ("call.on.x = [{ stdout = [{ fill = 'x', bytes = 268435456 }, 'x'] }]", "the limit is"),
        ("call.on.x = [{ edit.pad-to = 99999999999 }]", "the limit is 268435456"),
        ("call.on.x = [{ sleep = 9223372036854775807 }]", "the limit is 86400000"),
        ("call.timeout_ms = 9223372036854775807", "the limit is 86400000"),
        ("expect.at_least_ms = 9223372036854775807", "the limit is 86400000"),
        ("expect.runs.explicit = [2, 1]", "must be [least, most]"),
        ("stage.umask = 77", "written in octal"),
        (&format!("before = [{nested}]"), "more than 10000 steps"),
        (
            "before = [{ repeat = { times = 999, steps = [{ call.pad_to = 999999 }] } }]",
            "add up to",
        ),
    ] {
        let text = FILE.replace("plain = {}", &format!("plain = {{ {wrong} }}"));
        let error = load(&text).map(drop).unwrap_err();
        assert!(error.starts_with("mine.toml:12: ") && error.contains(cause), "{wrong}: {error}");
    }
}
