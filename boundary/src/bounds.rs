use std::time::Duration;

use crate::time::{self, Instant};

/// What a child may use before it is stopped.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Bounds {
    pub(crate) deadline: Option<Instant>,
    pub(crate) grace: Duration,
    pub(crate) stdout: usize,
    pub(crate) stderr: usize,
}

impl Bounds {
    /// Bounds whose deadline is `timeout` from now, however late the run starts. Time for which
    /// this process is suspended does not count.
    ///
    /// The defaults are 1 MiB of stdout, 16 KiB of stderr and 250 ms of grace. A timeout too long
    /// for the clock, such as [`Duration::MAX`], never passes.
    pub fn within(timeout: Duration) -> Self {
        Self {
            deadline: Instant::now().checked_add(timeout),
            grace: Duration::from_millis(250),
            stdout: 1_048_576,
            stderr: 16_384,
        }
    }

    /// The time between asking the child to end and killing it.
    pub fn grace(self, grace: Duration) -> Self {
        Self { grace, ..self }
    }

    /// The most bytes of stdout; one more stops the child.
    pub fn stdout(self, stdout: usize) -> Self {
        Self { stdout, ..self }
    }

    /// The most bytes of stderr; one more stops the child.
    pub fn stderr(self, stderr: usize) -> Self {
        Self { stderr, ..self }
    }

    pub(crate) async fn expired(&self) {
        time::sleep_until_or_forever(self.deadline).await;
    }
}
