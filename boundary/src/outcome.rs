use std::{fmt, process::ExitStatus};

/// All that a run produced. `Debug` shows the sizes of the streams, never their content.
#[derive(Clone, PartialEq, Eq)]
pub struct Outcome {
    /// How the run ended.
    pub ending: Ending,
    /// What the child wrote to stdout. It is empty after [`Child::stream`](crate::Child::stream).
    pub stdout: Vec<u8>,
    /// What the child wrote to stderr.
    pub stderr: Vec<u8>,
    /// Whether every byte of the input was written to the child's stdin.
    pub input_delivered: bool,
    /// Whether members of the tree outlived a child that ended by itself. They have been ended.
    pub stragglers: bool,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The child exited by itself with this status.
    Exited(i32),
    /// A signal that we did not send killed the child.
    Signalled,
    /// We ended the child, so its status means nothing and its output may be cut.
    Stopped(Stop),
}

/// Why we ended a child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The cancellation token fired.
    Cancelled,
    /// The deadline passed.
    TimedOut,
    /// stdout passed its ceiling.
    StdoutOverflow,
    /// stderr passed its ceiling.
    StderrOverflow,
    /// The consumer of a streamed stdout asked to stop.
    Refused,
    /// A pipe could not be read, or the child could not be waited for.
    Io,
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        status.code().map_or(Self::Signalled, Self::Exited)
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome")
            .field("ending", &self.ending)
            .field("stdout_bytes", &self.stdout.len())
            .field("stderr_bytes", &self.stderr.len())
            .field("input_delivered", &self.input_delivered)
            .field("stragglers", &self.stragglers)
            .finish()
    }
}
