use std::io::{self, Write};

/// The output and exit status of one run of Core.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProcessOutput {
    /// The bytes of its stdout.
    pub stdout: Vec<u8>,
    /// The bytes of its stderr.
    pub stderr: Vec<u8>,
    /// Its exit status.
    pub exit: i32,
}

impl ProcessOutput {
    /// Writes the answer to this process's own streams.
    pub fn send(&self) -> io::Result<()> {
        send(io::stdout(), &self.stdout)?;
        send(io::stderr(), &self.stderr)
    }

    pub(crate) fn line(text: impl std::fmt::Display) -> Self {
        Self { stdout: format!("{text}\n").into(), ..Self::default() }
    }

    pub(crate) fn failure(text: &str) -> Self {
        Self { stderr: format!("{text}\n").into(), exit: 1, ..Self::default() }
    }
}

/// Writes and flushes, so that the reader sees each piece by itself.
pub(crate) fn send(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(bytes)?;
    stream.flush()
}
