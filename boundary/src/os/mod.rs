//! All that differs between Unix and Windows. `unix` and `windows` export the same names.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;

pub(crate) use system::{
    GROUP_EMPTIES_LATE, Group, PROGRAM_SUFFIXES, SYSTEM_VARIABLES, discards_exit_statuses,
    interrupt, prepare_process, read_stdin, same_name, write_all,
};
pub use system::{is_executable, is_exhaustion};
