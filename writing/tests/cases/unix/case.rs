use serde::{Deserialize, Serialize};

/// One call of the command. What a case leaves out is that of a successful run.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Case {
    pub(super) setup: Vec<Change>,
    /// The arguments that yield `<<fingerprint>>`. By default, those that prepare the same action.
    pub(super) preview: Option<String>,
    /// What changes after that preview.
    pub(super) drift: Vec<Change>,
    pub(super) args: String,
    pub(super) stdin: String,
    pub(super) stdin_stays_open: bool,
    /// What `node --version` says.
    pub(super) node: String,
    pub(super) pi: Vec<Step>,
    pub(super) stream: Vec<Edit>,
    /// Sent to the command once Pi hangs.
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
    /// Success with this in the output, and not even Node was started.
    Prints(String),
    /// Success with this answer.
    Text(String),
    /// This code, with these words in the message, and Pi was not started.
    Refused(String, String),
    /// The same, but Pi was started.
    Failed(String, String),
}

/// A change to a world. Paths are relative to its root.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Change {
    Env(String, String),
    Unset(String),
    Mkdir(String),
    Write(String, String),
    /// A file of this many zeros.
    Sparse(String, u64),
    /// In this folder, this many more files.
    Fill(String, u32),
    /// In this file, this text by that.
    Replace(String, String, String),
    Executable(String),
    /// Here, a symbolic link to there.
    Link(String, String),
    Rename(String, String),
    Remove(String),
}

/// A change to `success.jsonl`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Edit {
    /// This text by that.
    Everywhere(String, String),
    /// In events of this type, this text by that.
    In(String, String, String),
    /// After the event of this type, this line.
    After(String, String),
}

/// What the fake Pi does next. After the last step it exits 0.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Step {
    Read,
    Stream,
    Stderr(String),
    Change(Change),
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
