//! A folder to run the command in, and what came of it.

#![allow(dead_code, reason = "each test executable uses a part")]

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const HARNESS: &str = env!("CARGO_BIN_EXE_career-conformance");

pub(crate) struct Folder(Box<dyn AsRef<Path>>);

/// How a command ended.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) exit: i32,
    pub(crate) stdout: String,
    /// Its stdout, then its stderr.
    pub(crate) text: String,
}

impl Folder {
    /// An empty one, which is removed when dropped.
    pub(crate) fn new() -> Self {
        Self(Box::new(TempDir::new().unwrap()))
    }

    pub(crate) fn at(root: &Path) -> Self {
        Self(Box::new(root.to_owned()))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        (*self.0).as_ref().join(name).components().collect()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).with_file_name("")).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(HARNESS);
        command.args(arguments).current_dir(self.path(""));
        // A run records its failures in the cache folder.
        command
            .envs(["XDG_CACHE_HOME", "LOCALAPPDATA"].map(|it| (it, env!("CARGO_TARGET_TMPDIR"))));
        command
    }

    pub(crate) fn harness(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|it| String::from_utf8(it).unwrap());
        Self { exit: status.code().unwrap(), text: format!("{stdout}{stderr}"), stdout }
    }
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn expect(&self, exit: i32, phrase: &str) -> &Self {
        let agrees = self.exit == exit && self.text.contains(phrase);
        assert!(agrees, "expected {exit} and {phrase:?}, got {}:\n{}", self.exit, self.text);
        self
    }
}

#[track_caller]
pub(crate) fn assert_valid(schema: &jsonschema::Validator, name: &str, instance: &Value) {
    let places: Vec<_> =
        schema.iter_errors(instance).map(|it| it.instance_path().to_string()).collect();
    assert!(places.is_empty(), "{name} is invalid at {places:?}");
}
