use std::collections::BTreeMap;

use fake_career::{Bytes, Edit, Faults};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::OptionalText;

/// The fakes, files and environment of one case. Each fake is known by its key here.
///
/// Paths are relative to the stage. The adapter works in `cwd`, with `home` and `tmp` for its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StageSpec {
    /// A Core that `CAREER_CLI_PATH` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explicit: Option<CoreSpec>,
    /// A Core in the folder `path`, which is all of `PATH`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<CoreSpec>,
    /// More Cores, each in a folder of its name, that nothing points to unless `env` does.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub others: BTreeMap<String, CoreSpec>,
    /// A launcher under the package root, `app`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local: Option<LauncherSpec>,
    /// The launcher that npm supplies, under `acquired`. Without it `PI_OFFLINE` is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acquired: Option<LauncherSpec>,
    /// A launcher in the `node_modules` of the stage itself, above every other folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<LauncherSpec>,
    /// The fake npm, which is staged whenever Node is.
    pub npm: NpmSpec,
    /// Where Node is, if not in the system's usual layout under `node`. It is there if anything needs it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// Opens a loopback port, `${listener}`, that nothing may connect to.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub listens: bool,
    /// The name of the stage's own folder, which every path then holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The umask that the driver is started with, such as `0o077`. Unix only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub umask: Option<u16>,
    /// Starts the driver with one more open file, which no fake may inherit. Unix only.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub open_file: bool,
    /// Starts the driver with SIGCHLD ignored. Unix only, and it needs bash.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignores_sigchld: bool,
    /// What is done to the disk once the fakes are in place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<DiskChange>,
    /// Changes to the environment.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: EnvChanges,
}

/// Variables to set, or with `false` to unset.
pub type EnvChanges = BTreeMap<String, OptionalText>;

/// A fake Core that is an executable of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CoreSpec {
    /// How it misbehaves.
    pub on: Faults,
    /// Its path, if not `NAME/career${exe}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Makes it a shim that works only when started under this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answers_to: Option<String>,
    /// Makes it a script with a shebang that looks for `node` on `PATH`, as npm installs globally.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shebang: bool,
}

/// An installed launcher package.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LauncherSpec {
    /// How it, or the Core that it starts, misbehaves.
    pub on: Faults,
    /// Gives it a native package, which it checks as the real launcher does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub native: bool,
    /// Edits of its `package.json`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub manifest: Vec<Edit>,
}

/// The npm beside Node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NpmSpec {
    /// How it misbehaves, under the trigger `*`.
    pub on: Faults,
    /// The path of `npm-cli.js`, if not the system's usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
}

/// A change to the files of the stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum DiskChange {
    /// Makes a folder.
    Folder(String),
    /// Puts a new file at a path.
    Write(String, Bytes),
    /// Edits a file in place.
    Edit(String, Edit),
    /// Writes a file's own bytes over it and restores its modification time.
    Rewrite(String),
    /// Lets a file be executed, or not. Unix only.
    Executable(String, bool),
    /// Makes the first path a symbolic link to the second. Unix only.
    Link(String, String),
    /// Moves a file or folder.
    Rename(String, String),
    /// Removes a file or folder.
    Remove(String),
    /// Keeps an executable open for writing, so that it cannot be started.
    Occupy(String),
    /// Puts a new Core at a path.
    Install {
        /// Where the Core is put.
        at: String,
        /// The name that `expect` and the journal use for it.
        name: String,
        /// Its faults.
        #[serde(default)]
        on: Faults,
    },
    /// Has the Core or launcher script at a path behave as another, without touching the file.
    Become {
        /// The path of the Core or launcher script.
        at: String,
        /// Its new name.
        name: String,
        /// Its new faults.
        #[serde(default)]
        on: Faults,
    },
}

impl StageSpec {
    /// The executable Cores, by name.
    pub fn cores(&self) -> impl Iterator<Item = (&str, &CoreSpec)> {
        let named = [("explicit", &self.explicit), ("path", &self.path)];
        let named = named.into_iter().filter_map(|(name, core)| Some((name, core.as_ref()?)));
        named.chain(self.others.iter().map(|(name, core)| (name.as_str(), core)))
    }

    /// The launchers, by name, each with its `node_modules` folder.
    pub fn launchers(&self) -> impl Iterator<Item = (&'static str, &'static str, &LauncherSpec)> {
        [
            ("local", "app/node_modules", &self.local),
            ("acquired", "acquired/node_modules", &self.acquired),
            ("parent", "node_modules", &self.parent),
        ]
        .into_iter()
        .filter_map(|(name, modules, launcher)| Some((name, modules, launcher.as_ref()?)))
    }

    /// Whether Node and npm are staged.
    pub fn has_node(&self) -> bool {
        self.launchers().next().is_some() || self.cores().any(|(_, core)| core.shebang)
    }

    pub(super) fn fakes(&self) -> impl Iterator<Item = (&str, &Faults)> {
        let cores = self.cores().map(|(name, core)| (name, &core.on));
        let launchers = self.launchers().map(|(name, _, launcher)| (name, &launcher.on));
        cores.chain(launchers).chain(self.has_node().then_some(("npm", &self.npm.on)))
    }
}

impl DiskChange {
    /// The file that it alters in place, which therefore cannot be a hard link.
    pub fn alters(&self) -> Option<&str> {
        match self {
            Self::Edit(path, _)
            | Self::Rewrite(path)
            | Self::Executable(path, _)
            | Self::Occupy(path) => Some(path),
            _ => None,
        }
    }
}
