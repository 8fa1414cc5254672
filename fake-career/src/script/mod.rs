//! What a staged fake is told to do. These types are the script file's format.

mod action;
mod bytes;
mod edit;
pub mod limit;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    action::{Action, Descendant, ScriptedOutput, Signal, Stream},
    bytes::{Bytes, Variables},
    edit::Edit,
};

/// The file `NAME.fake.json` beside the executable or Node script `NAME`. `{}` is an honest Core.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    /// What the journal calls this fake.
    pub name: String,
    /// What it pretends to be.
    pub role: Role,
    /// The release that it imitates: a known version or a release file. Without it, the default release.
    pub release: Option<String>,
    /// A real Core to take the honest answer from.
    pub real_core: Option<PathBuf>,
    /// Like a version manager's shim, it fails unless it is started under this name.
    pub answers_to: Option<String>,
    /// The journal's folder, relative to the script's.
    pub journal: PathBuf,
    /// It exits after this long, whatever it was told.
    pub lifetime_seconds: u64,
    /// The factor by which each sleep is stretched, from 1 to 100.
    pub time_scale: f64,
    /// Whether it records the descriptors that it inherited, which slows its start.
    pub records_descriptors: bool,
    /// What `${name}` stands for in its [`Bytes`].
    pub variables: Variables,
    /// How it misbehaves.
    pub on: Faults,
}

/// What a fake pretends to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Role {
    /// Core, or as a Node script the launcher together with its Core.
    Core,
    /// As a Node script, a launcher that verifies its install before it answers as Core.
    Launcher {
        /// The key of the target whose native package it needs.
        target: String,
    },
    /// Node. It says where it is installed, and runs the scripts that have a fake script of their own.
    Node,
    /// `npm-cli.js`. It reads its settings as npm does, and fetches nothing.
    Npm {
        /// The `node_modules` folder that it claims to have installed into.
        supplies: PathBuf,
    },
}

/// The actions that a fake carries out, by trigger.
///
/// A trigger is an operation's id, `schema.bundle:SCHEMA_ID`, `npm`, or `*` for any run. `#N`
/// after it means only the Nth such run. The most specific trigger wins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Faults(pub BTreeMap<String, Vec<Action>>);

impl Faults {
    /// Faults with one trigger.
    pub fn on(trigger: &str, actions: impl Into<Vec<Action>>) -> Self {
        Self::default().and(trigger, actions)
    }

    /// Whether there is no trigger.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// These faults and one more trigger.
    #[must_use]
    pub fn and(mut self, trigger: &str, actions: impl Into<Vec<Action>>) -> Self {
        self.0.insert(trigger.to_owned(), actions.into());
        self
    }
}

impl Default for Script {
    fn default() -> Self {
        Self {
            name: "core".to_owned(),
            role: Role::Core,
            release: None,
            real_core: None,
            answers_to: None,
            journal: "journal".into(),
            lifetime_seconds: 60,
            time_scale: 1.0,
            records_descriptors: false,
            variables: Variables::default(),
            on: Faults::default(),
        }
    }
}

impl Script {
    /// The script beside `file`, if it has one.
    pub(crate) fn beside(file: &Path) -> io::Result<Option<Self>> {
        let text = match fs::read_to_string(Self::path_for(file)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            text => text?,
        };
        let script: Self = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        Ok(Some(Self { journal: file.with_file_name("").join(&script.journal), ..script }))
    }

    /// Gives `file` this script. Later runs of it follow the new one.
    pub fn write_beside(&self, file: &Path) -> io::Result<()> {
        fs::write(Self::path_for(file), serde_json::to_vec_pretty(self)?)
    }

    /// Whether `path` is named as a script is.
    pub fn is_script(path: &Path) -> bool {
        path.as_os_str().as_encoded_bytes().ends_with(b".fake.json")
    }

    /// Where the script of `file` is kept.
    pub fn path_for(file: &Path) -> PathBuf {
        file.with_added_extension("fake.json")
    }
}
