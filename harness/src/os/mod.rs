//! All that differs between Unix and Windows. `unix.rs` and `windows.rs` export the same names.

mod machine;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub(crate) use machine::machine;
pub(crate) use system::{change_time, is_private, symlink};
