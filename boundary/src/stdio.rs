//! This process's own standard streams, for a command-line program.
//!
//! They differ from the standard library's in three ways:
//!
//! - Nothing is buffered, so a write that returns `Ok` has been made, and no failure is left for a
//!   flush at exit to hide.
//! - A stream that the parent left in non-blocking mode is waited for.
//! - Once [`cancel_on_interrupt`](crate::cancel_on_interrupt) has seen a signal, a write that would
//!   block fails instead, so a reader that has stalled cannot keep the program alive.
//!
//! A program whose write fails must exit with a failing status. It should name the cause on stderr
//! unless that is [`io::ErrorKind::BrokenPipe`], since a reader such as `head` left on purpose.

use std::{
    fmt,
    io::{self, Read, Write},
};

use crate::os;

/// This process's stdin.
#[derive(Clone, Copy, Debug)]
pub struct Stdin;

/// This process's stdout or stderr. Each `write!` is made whole, apart from other threads' writes.
#[derive(Clone, Copy, Debug)]
pub enum StandardOutput {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

/// This process's stdin.
pub fn stdin() -> Stdin {
    Stdin
}

/// This process's stdout.
pub fn stdout() -> StandardOutput {
    StandardOutput::Stdout
}

/// This process's stderr.
pub fn stderr() -> StandardOutput {
    StandardOutput::Stderr
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        os::read_stdin(buffer)
    }
}

impl Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => os::write_all(io::stdout, bytes),
            Self::Stderr => os::write_all(io::stderr, bytes),
        }
        .map(|()| bytes.len())
    }

    fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) -> io::Result<()> {
        self.write_all(fmt::format(arguments).as_bytes())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The error of a read or write that was given up. Its kind is not `Interrupted`, which means "try
/// again".
pub(crate) fn given_up() -> io::Error {
    io::Error::other("interrupted")
}
