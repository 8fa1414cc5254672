//! All that differs between Unix and Windows. `unix.rs` and `windows.rs` export the same names.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
#[cfg(unix)]
mod zombies;

#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;

pub(crate) use system::{
    GROUP_EMPTIES_LATE, Group, PROGRAM_SUFFIXES, SYSTEM_VARIABLES, interrupt, same_name,
};
pub use system::{is_executable, is_exhaustion};

use std::io;

use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

use crate::Pipes;

fn pipes(
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
) -> io::Result<Pipes> {
    let ((stdin, stdout), stderr) =
        stdin.zip(stdout).zip(stderr).ok_or(io::ErrorKind::BrokenPipe)?;
    Ok(Pipes { stdin, stdout, stderr })
}
