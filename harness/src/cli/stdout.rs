//! Printing for the person at the terminal.

use std::{
    fmt,
    io::{self, Write},
};

use anstream::{ColorChoice, adapter::strip_str};
use anyhow::{Context, Result};

/// Prints `text`, in colour if stdout is a terminal.
///
/// Output that is lost, as on a full disk, is an error. A closed pipe is not: a reader such as
/// `head` has left on purpose, and the exit status still gives the verdict.
pub(super) fn print(text: impl fmt::Display) -> Result<()> {
    let mut text = text.to_string();
    if anstream::stdout().current_choice() == ColorChoice::Never {
        text = strip_str(&text).to_string();
    }
    match process_boundary::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}
