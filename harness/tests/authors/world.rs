use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use career_conformance::report::Report;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const HARNESS: &str = env!("CARGO_BIN_EXE_career-conformance");

/// An empty folder to run the harness in.
pub(crate) struct Folder(TempDir);

/// How a command ended.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    /// Its stdout, then its stderr.
    pub(crate) text: String,
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).with_file_name("")).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub(crate) fn harness(&self, arguments: &[&str]) -> Ran {
        Command::new(HARNESS).args(arguments).current_dir(&self.0).output().unwrap().into()
    }

    /// `run`, which must get as far as a report.
    pub(crate) fn run(&self, arguments: &[&str]) -> (Ran, Report) {
        let ran = self.harness(&[&["run", "--json", "report.json"], arguments].concat());
        assert!(matches!(ran.status, Some(0 | 1)), "{}", ran.text);
        (ran, serde_json::from_str(&self.read("report.json")).unwrap())
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Self { status: output.status.code(), text }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn expect(&self, status: i32, phrase: &str) {
        let agrees = self.status == Some(status) && self.text.contains(phrase);
        assert!(agrees, "expected {status} and {phrase:?}, got {:?}:\n{}", self.status, self.text);
    }
}

#[track_caller]
pub(crate) fn assert_valid(schema: &jsonschema::Validator, name: &str, instance: &Value) {
    let places: Vec<_> =
        schema.iter_errors(instance).map(|it| it.instance_path().to_string()).collect();
    assert!(places.is_empty(), "{name} is invalid at {places:?}");
}
