use std::{collections::BTreeMap, path::PathBuf};

use career_matrix::Operation;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{Action, Signal, Stream};

/// One line of the journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Which fake wrote it. Unlike a process id, this is never reused.
    pub process: String,
    /// Microseconds since 1970.
    pub at: u64,
    /// What happened.
    pub event: Event,
}

/// Something that a fake saw or did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// It started.
    Start(Start),
    /// It is following the actions of this trigger.
    Fault(String),
    /// It read this many bytes of stdin in all.
    Stdin(usize),
    /// As npm, it would have used these settings.
    Npm(NpmSettings),
    /// It is waiting for something outside it.
    Waiting,
    /// It received this signal and kept running.
    Signal(Signal),
    /// Its script could not be followed, for this reason.
    Broken(String),
    /// It has written all this, and is exiting.
    Exit {
        /// Its exit status.
        status: i32,
        /// All its stdout.
        stdout: Digest,
        /// The start of its stderr.
        stderr: String,
    },
}

/// How a fake was started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// The name in its script.
    pub name: String,
    /// What it ran as.
    pub kind: Kind,
    /// Its process id.
    pub pid: u32,
    /// Its parent's process id, on Unix.
    #[serde(default)]
    pub parent_pid: Option<u32>,
    /// The descriptors that it inherited besides the standard three, on Unix and if its script asks.
    #[serde(default)]
    pub inherited_descriptors: Vec<i32>,
    /// Its standard streams that are files on a disk, and not pipes.
    #[serde(default)]
    pub streams_on_disk: Vec<Stream>,
    /// The executable that ran.
    pub executable: PathBuf,
    /// The script that it was given as Node, exactly as written.
    pub node_script: Option<String>,
    /// Its arguments, after the executable and any Node script.
    pub argv: Vec<String>,
    /// Its environment.
    pub env: BTreeMap<String, String>,
    /// Its working directory.
    pub cwd: PathBuf,
}

/// What a fake ran as.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Core, with the operation that its arguments select.
    Core(Option<Operation>),
    /// Node, with no script.
    Node,
    /// npm.
    Npm,
    /// A descendant in its parent's process group.
    Descendant,
    /// A descendant that left that group.
    Escapee,
}

/// The settings that npm's order of precedence leaves in force.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NpmSettings {
    /// Where the launcher would be fetched from, unless that is npm's built-in default.
    pub registry: Option<String>,
    /// The packages asked for.
    pub packages: Vec<String>,
    /// Whether lifecycle scripts are off.
    pub ignores_scripts: bool,
    /// Whether optional dependencies are installed.
    pub includes_optional: bool,
    /// The shell for the command.
    pub script_shell: Option<String>,
    /// The options for any Node that it starts.
    pub node_options: Option<String>,
    /// The folder of its cache.
    pub cache: PathBuf,
    /// Whether other users could not enter that folder when it started.
    #[serde(default)]
    pub has_private_cache: bool,
}

/// Actions for the next run that matches a trigger, whichever fake that is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PendingFault {
    /// What the run's [`Event::Fault`] will hold.
    pub label: String,
    /// What the run does.
    pub actions: Vec<Action>,
}

/// A summary of output that may be too large to keep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest {
    /// Its length.
    pub bytes: usize,
    /// Its SHA-256, in hexadecimal.
    pub sha256: String,
    /// How it begins, for people.
    pub head: String,
}

impl Digest {
    const HEAD_BYTES: usize = 120;

    /// The digest of `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        Self {
            bytes: bytes.len(),
            sha256: hex::encode(Sha256::digest(bytes)),
            head: String::from_utf8_lossy(&bytes[..bytes.len().min(Self::HEAD_BYTES)]).into_owned(),
        }
    }
}
