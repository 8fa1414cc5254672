//! All that differs between Unix and Windows. Both files export the same names.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;

pub use system::set_executable;
pub(crate) use system::{
    PIPE_BYTES, POLITE_STOP, bytes_waiting_on_stdin, close, die, inherited_descriptors, is_private,
    keep_streams_from_children, leave_the_group, mode, node_prefix, parent_pid, quote_command,
    run_in_shell, set_mode, streams_on_disk, unbuffered_stdin,
};

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

/// Linux has already followed any symbolic link. The others give the path as it was called.
pub(crate) fn this_executable() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") {
        env::current_exe()
    } else {
        dunce::canonicalize(env::current_exe()?)
    }
}

/// Gives the executable `original` a second path.
///
/// macOS now and then kills a program that is started through a new hard link
/// (rust-lang/cargo#10060). A copy there is a clone, which shares the bytes just as well.
pub(crate) fn link_executable(original: &Path, path: &Path) -> io::Result<()> {
    if cfg!(target_os = "macos") {
        fs::copy(original, path).map(drop)
    } else {
        fs::hard_link(original, path)
    }
}

/// Whether two names are those of one environment variable. Windows ignores their case.
pub(crate) fn is_same_variable(one: &str, other: &str) -> bool {
    one == other || (cfg!(windows) && one.eq_ignore_ascii_case(other))
}
