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
    PIPE_BYTES, POLITE_STOP, bytes_waiting_on_stdin, close, die, keep_streams_from_children,
    leave_the_group, mode, node_prefix, set_mode, unbuffered_stdin,
};

use std::{env, io, path::PathBuf};

/// Linux has already followed any symbolic link. The others give the path as it was called.
pub(crate) fn this_executable() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") {
        env::current_exe()
    } else {
        dunce::canonicalize(env::current_exe()?)
    }
}
