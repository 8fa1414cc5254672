use career_cases::Suite;
use serde_json::Value;
use walkdir::WalkDir;

use crate::common::{Folder, assert_valid};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

const OWN: &str = r#"[[case]]
id = "mine/two-lines"
covers = ["FRM-1"]
why = "Nothing may follow the object."
stage.explicit.on."resume.analyze" = [{ stdout = """
{}
{}
""" }]
expect = { error = "malformed_result", operations.explicit = 1 }
"#;

fn exported(folder: &Folder, schema: &str) -> jsonschema::Validator {
    folder.harness(&["export", "."]).expect(0, schema);
    jsonschema::validator_for(&folder.json(schema)).unwrap()
}

#[test_support::test]
async fn the_published_schemas_are_those_exported() {
    let (folder, repository) = (Folder::new(), Folder::at(REPOSITORY.as_ref()));
    folder.harness(&["export", "."]).expect(0, "");
    for (place, format) in [("drivers", "protocol"), ("schemas", "report"), ("schemas", "gate")] {
        let name = format!("{format}.schema.json");
        assert!(
            repository.json(&format!("{place}/{name}")) == folder.json(&name),
            "copy {name} into {place}/ from what `career-conformance export` writes"
        );
    }
}

#[test_support::test]
async fn cases_are_valid_under_their_schema() {
    let folder = Folder::new();
    let schema = exported(&folder, "cases.schema.json");
    let mut export = folder.json("cases.json");
    assert_valid(&schema, "cases.json", &export);
    assert_eq!(
        export["cases"].as_array().unwrap().len(),
        Suite::built_in().unwrap().cases().count()
    );
    export["cases"][0]["expect"]["error"] = "oops".into();
    assert!(!schema.is_valid(&export));
}

#[test_support::test]
async fn editors_accept_every_case_file_and_catch_typos() {
    let folder = Folder::new();
    let schema = exported(&folder, "case-file.schema.json");
    let parse = |text: &str| toml::from_str::<Value>(text).unwrap();
    let data = WalkDir::new(format!("{REPOSITORY}/cases/data")).min_depth(1);
    let data = data.into_iter().filter_entry(|entry| entry.file_name() != "corpus");
    let files = data.map(|entry| entry.unwrap().into_path());
    for file in files.filter(|path| {
        path.extension().is_some_and(|it| it == "toml") && !path.ends_with("requirements.toml")
    }) {
        assert_valid(
            &schema,
            &file.to_string_lossy(),
            &parse(&career_cases::read_text(&file).unwrap()),
        );
    }
    assert_valid(&schema, "the example", &parse(OWN));
    for (right, wrong) in
        [("FRM-1", "FRM-9"), ("stdout", "stdoot"), ("malformed_", ""), ("id =", "di =")]
    {
        assert!(!schema.is_valid(&parse(&OWN.replace(right, wrong))), "{wrong}");
    }
}

#[test_support::test]
async fn own_cases_read_alike_however_they_are_saved() {
    let folder = Folder::new();
    folder.write("clean/mine.toml", OWN);
    folder.write("windows/Mine.TOML", format!("\u{feff}{}", OWN.replace('\n', "\r\n")));
    let [clean, windows] = ["clean", "windows"].map(|cases| {
        folder.harness(&["export", "out", "--cases", cases]).expect(0, "cases.json");
        folder.read("out/cases.json")
    });
    assert!(clean == windows);
    folder.harness(&["run", "mine/", "--cases", "windows"]).expect(0, "1 passed");
}

#[test_support::test]
async fn a_mistake_in_own_cases_names_its_line() {
    let mistakes = [
        ("FRM-1", "FRM-9", "mine.toml:3: there is no requirement"),
        ("stdout", "stdoot", "mine.toml:5: unknown variant `stdoot`"),
        ("operations.explicit", "operations.path", "mine.toml:1: the stage has no fake named"),
        ("mine/two-lines", "request/argv/analyze", "mine.toml:1: there is already a case"),
    ];
    for (right, wrong, complaint) in mistakes {
        let folder = Folder::new();
        folder.write("cases/mine.toml", OWN.replace(right, wrong));
        folder.harness(&["list", "--cases", "cases"]).expect(2, complaint);
    }
}

/// The fixture does not come from the release file that the adapter and the fake both read.
#[test_support::test]
async fn the_published_launcher_manifest_is_accepted() {
    let manifest = include_str!("../../../fake-career/tests/data/launcher-0.1.1.json");
    let folder = Folder::new();
    let case = format!(
        "[[case]]\nid = 'published'\ncovers = ['LCH-1']\nwhy = 'A test.'\nexpect.operations.local = 1
        stage.local = {{}}
        stage.changes = [{{ write = ['app/node_modules/@revazi/career/package.json', '''{manifest}'''] }}]"
    );
    folder.write("cases/published.toml", case);
    folder
        .harness(&["run", "published", "--cases", "cases", "--release", "0.1.1"])
        .expect(0, "1 passed");
}
