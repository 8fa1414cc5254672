//! All that differs between Unix and Windows. `unix.rs` and `windows.rs` export the same names.

mod machine;
mod shell;
pub(crate) mod stage;
#[cfg(unix)]
mod unix;
mod usage;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;

pub(crate) use machine::{Machine, machine};
pub(crate) use shell::quoted;
pub(crate) use system::{
    HAS_SIGTERM, allow_many_open_files, is_in_use, mode, most_open_files, set_mode, symlink,
};
pub(crate) use usage::run_for_peak_memory;
