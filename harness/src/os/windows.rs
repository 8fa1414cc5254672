use std::{fs::Metadata, io, path::Path};

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, ERROR_USER_MAPPED_FILE,
};

pub(crate) const HAS_SIGTERM: bool = false;

pub(crate) fn symlink(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::Error::other("a symbolic link needs rights that most Windows users lack"))
}

pub(crate) fn mode(_: &Metadata) -> Option<u32> {
    None
}

pub(crate) fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Err(io::Error::other("a file has no mode on Windows"))
}

/// Windows sets no limit that a run could reach.
pub(crate) fn most_open_files() -> u64 {
    u64::MAX
}

pub(crate) fn allow_many_open_files() {}

/// Whether a change failed because the file is open elsewhere, or still mapped as a program.
pub(crate) fn is_in_use(error: &io::Error) -> bool {
    let code = error.raw_os_error().map(i32::cast_unsigned);
    matches!(code, Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION | ERROR_USER_MAPPED_FILE))
}
