use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Bytes, Edit, limit};

/// One step of a fault.
///
/// The fake holds an unsent answer, which starts as the honest one. After the last action it reads
/// any document that it has not read, sends that answer and exits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Action {
    /// Reads stdin to its end, even where Core would not.
    ReadStdin,
    /// Reads stdin to its end, this many bytes at a time.
    SipStdin(usize),
    /// Reads only this many bytes of stdin, and never more.
    ReadOnly(u64),
    /// Closes one of its streams.
    Close(Stream),

    /// Replaces the whole answer.
    Answer(ScriptedOutput),
    /// Replaces the answer's stdout.
    Stdout(Bytes),
    /// Replaces the answer's stderr.
    Stderr(Bytes),
    /// Replaces the answer's exit status.
    Exit(i32),
    /// Changes the answer's stdout.
    Edit(Edit),
    /// Changes the answer's stderr.
    EditStderr(Edit),

    /// From now on, writes this many bytes at a time with a pause between.
    Chunks(usize),
    /// Sends the answer's output now.
    Flush,
    /// Writes to stdout now.
    Write(Bytes),
    /// Writes to stderr now.
    WriteStderr(Bytes),
    /// Writes to this stream until it is closed or 64 MiB are written, and then waits for ever.
    Flood(Stream),

    /// Pauses for this many milliseconds.
    Sleep(#[serde(deserialize_with = "limit::milliseconds")] u64),
    /// Waits for ever.
    Hang,
    /// Waits until the gate of this name is opened.
    WaitFor(String),
    /// From now on, notes the polite stop (SIGTERM, or CTRL_BREAK) in the journal and carries on.
    IgnoreSigterm,
    /// Waits for the polite stop, then goes on to the next action.
    AwaitSigterm,
    /// Dies by this signal. Unix only.
    Die(Signal),
    /// Starts a descendant, and goes on once that one is waiting or has ended.
    Spawn(Descendant),
    /// Leaves an empty file of this name in its working directory.
    Litter(String),

    /// As npm, marks its cache as half-written, and fails if it already is.
    BeginInstall,
    /// As npm, clears that mark.
    EndInstall,
}

impl Action {
    /// Whether the fake stops here until something outside it happens.
    pub fn waits(&self) -> bool {
        matches!(self, Self::Hang | Self::WaitFor(_) | Self::AwaitSigterm)
    }
}

/// All the output of one run. A stream that is left out is empty, and the exit status is 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ScriptedOutput {
    /// The bytes for stdout.
    pub stdout: Bytes,
    /// The bytes for stderr.
    pub stderr: Bytes,
    /// The exit status.
    pub exit: i32,
}

/// A child of the fake. It stays in the fake's process group unless it escapes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Descendant {
    /// What it does. Its own answer starts empty.
    pub actions: Vec<Action>,
    /// The fake's streams that it inherits.
    pub holds: Vec<Stream>,
    /// Whether it moves to a process group of its own, out of any adapter's reach. Unix only.
    pub escapes: bool,
}

/// A standard stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stream {
    /// Standard input.
    Stdin,
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

impl Stream {
    /// The three streams, in the order of their descriptors.
    pub(crate) const ALL: [Self; 3] = [Self::Stdin, Self::Stdout, Self::Stderr];
}

/// A signal. Those that dump core are left out, since a dump would hold the document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Signal {
    /// SIGHUP.
    Hup,
    /// SIGINT.
    Int,
    /// SIGKILL.
    Kill,
    /// SIGPIPE.
    Pipe,
    /// SIGTERM. In the journal it also stands for Windows's CTRL_BREAK.
    Term,
}
