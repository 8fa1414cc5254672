//! All that differs between Unix and Windows. Both files export the same names.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub(crate) use system::{change_time, is_private, symlink};
