use std::io;

use process_boundary::is_exhaustion;
use serde::Serialize;

/// Why there is no preview or no answer.
///
/// The message is a constant, so it cannot hold the text, a path or anything that Pi printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The kind of failure, which is what a program should match on.
    pub code: Code,
    /// The cause, for a person.
    pub message: &'static str,
}

/// The kinds of failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Code {
    /// There is no such command or action.
    #[serde(rename = "WRITING_ACTION")]
    Action,
    /// An argument does not belong, or the timeout is out of range.
    #[serde(rename = "WRITING_OPTIONS")]
    Options,
    /// The text cannot be sent.
    #[serde(rename = "WRITING_INPUT")]
    Input,
    /// A built-in prompt is not the pinned one.
    #[serde(rename = "WRITING_PROMPT")]
    Prompt,
    /// Pi's directory, one of its files or the profile cannot be read.
    #[serde(rename = "WRITING_CONFIG")]
    Config,
    /// The system, Node or Pi is missing or unsupported.
    #[serde(rename = "WRITING_INSTALL")]
    Install,
    /// Something could send the text elsewhere than Pi's built-in route.
    #[serde(rename = "WRITING_ROUTING")]
    Routing,
    /// The provider, model or thinking level is missing or unsupported.
    #[serde(rename = "WRITING_CHOICE")]
    Choice,
    /// The send was not confirmed, or what was confirmed has changed.
    #[serde(rename = "WRITING_CONFIRMATION")]
    Confirmation,
    /// Pi's events were not those of one successful turn.
    #[serde(rename = "WRITING_PROTOCOL")]
    Protocol,
    /// Pi did not start or did not end cleanly, or the system has no room for it.
    #[serde(rename = "WRITING_PROCESS")]
    Process,
    /// Pi's output or the answer was too large.
    #[serde(rename = "WRITING_LIMIT")]
    Limit,
    /// The deadline passed.
    #[serde(rename = "WRITING_TIMEOUT")]
    Timeout,
    /// The caller or a signal ended the run.
    #[serde(rename = "WRITING_CANCELLED")]
    Cancelled,
    /// The private directory could not be made, or not safely removed.
    #[serde(rename = "WRITING_CLEANUP")]
    Cleanup,
}

impl Code {
    /// An error of this kind.
    pub const fn because(self, message: &'static str) -> Error {
        Error { code: self, message }
    }

    /// An error of this kind, unless the condition `holds`.
    pub fn unless(self, holds: bool, message: &'static str) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.because(message)) }
    }
}

impl Error {
    /// This error, unless `cause` shows that the system and not a file is at fault.
    pub(crate) fn or_exhausted(self, cause: &io::Error) -> Self {
        if is_exhaustion(cause) { EXHAUSTED } else { self }
    }
}

pub(crate) const CANCELLED: Error = Code::Cancelled.because("The run was cancelled.");
pub(crate) const EXHAUSTED: Error =
    Code::Process.because("The system is out of processes, descriptors or memory.");
