use std::{io, path::Path};

pub(crate) fn symlink(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::Error::other("a symbolic link needs rights that most Windows users lack"))
}

pub(crate) fn change_time(_: &Path) -> io::Result<(i64, i64)> {
    Err(io::Error::other("the change time is not read on Windows"))
}

/// A profile's own folders are closed to other users.
pub(crate) fn is_private(folder: &Path) -> bool {
    folder.ends_with("AppData")
}
