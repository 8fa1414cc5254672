use serde::{Deserialize, Serialize};

/// One call of the command. What a case leaves out is that of a successful run.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Case {
    pub(super) setup: Vec<FixtureChange>,
    /// The arguments that yield `<<fingerprint>>`. By default, those that prepare the same action.
    pub(super) preview: Option<String>,
    /// What changes after that preview.
    pub(super) drift: Vec<FixtureChange>,
    pub(super) args: String,
    pub(super) stdin: String,
    pub(super) stdin_stays_open: bool,
    /// What `node --version` says.
    pub(super) node: String,
    pub(super) pi: Vec<Step>,
    pub(super) stream: Vec<StreamEdit>,
    /// The signal to send to the command once Pi hangs.
    pub(super) signal: Option<Signal>,
    pub(super) expect: Option<Expect>,
}

impl Default for Case {
    fn default() -> Self {
        Self {
            setup: Vec::new(),
            preview: None,
            drift: Vec::new(),
            args: "run improve-writing --send --expect <<fingerprint>> --json".into(),
            stdin: "A private CANARY.\n".into(),
            stdin_stays_open: false,
            node: "v22.19.0".into(),
            pi: vec![Step::Read, Step::Stream],
            stream: Vec::new(),
            signal: None,
            expect: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Expect {
    /// The command succeeds with this in its output, and does not even start Node.
    Prints(String),
    /// The command succeeds with this answer.
    Text(String),
    /// The command fails with this code and these words, and does not start Pi.
    Refused(String, String),
    /// The command starts Pi, then fails with this code and these words.
    Failed(String, String),
}

/// A change to a fixture. Paths are relative to its root.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum FixtureChange {
    Env(String, String),
    Unset(String),
    Mkdir(String),
    Write(String, String),
    /// Makes a file of this many zeros.
    Sparse(String, u64),
    /// Adds this many files to this folder.
    Fill(String, u32),
    /// In this file, replaces the first text by the second.
    Replace(String, String, String),
    Executable(String),
    /// Makes the first path a symbolic link to the second.
    Link(String, String),
    Rename(String, String),
    Remove(String),
}

/// A change to `success.jsonl`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum StreamEdit {
    /// Replaces the first text by the second.
    Everywhere(String, String),
    /// In events of this type, replaces the first text by the second.
    In(String, String, String),
    /// Adds this line after the event of this type.
    After(String, String),
}

/// What the fake Pi does next. After the last step it exits 0.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Step {
    Read,
    Stream,
    Stderr(String),
    Change(FixtureChange),
    IgnoreSigterm,
    /// Starts a descendant that ignores SIGTERM and hangs.
    StartStubbornChild,
    Hang,
    Exit(i32),
    Die,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Signal {
    Int,
    Term,
}
