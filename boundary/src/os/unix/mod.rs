#![allow(
    unsafe_code,
    reason = "no safe crate has posix_spawn's extensions, or reads a signal's action"
)]

mod group;
mod leader;
mod signals;
mod spawn;
mod stdio;
mod zombies;

use std::{ffi::OsStr, io, path::Path};

use rustix::{
    fs::{Access, access},
    io::Errno,
};

pub(crate) use self::{
    group::Group,
    signals::{discards_exit_statuses, interrupt, prepare_process},
    stdio::{read_stdin, write_all},
};

pub(crate) const PROGRAM_SUFFIXES: [&str; 1] = [""];
pub(crate) const SYSTEM_VARIABLES: &[&str] = &["HOME", "USER", "LOGNAME", "TMPDIR", "TMP", "TEMP"];
pub(crate) const GROUP_EMPTIES_LATE: bool = false;

/// Whether `path`, after following links, is a file that this process may execute.
pub fn is_executable(path: &Path) -> bool {
    path.is_file() && access(path, Access::EXEC_OK).is_ok()
}

/// Whether `error` means that the system is out of descriptors, processes or memory, and so says
/// nothing about the file that was asked for.
pub fn is_exhaustion(error: &io::Error) -> bool {
    let errno = Errno::from_io_error(error);
    matches!(errno, Some(Errno::MFILE | Errno::NFILE | Errno::AGAIN | Errno::NOMEM))
}

pub(crate) fn same_name(a: &OsStr, b: &OsStr) -> bool {
    a == b
}
