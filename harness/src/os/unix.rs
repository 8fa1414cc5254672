pub(crate) use std::os::unix::fs::symlink;
use std::{io, os::unix::fs::MetadataExt, path::Path};

pub(crate) fn change_time(path: &Path) -> io::Result<(i64, i64)> {
    path.metadata().map(|file| (file.ctime(), file.ctime_nsec()))
}

/// Whether only its owner can enter `folder`.
pub(crate) fn is_private(folder: &Path) -> bool {
    folder.metadata().is_ok_and(|folder| folder.mode() & 0o077 == 0)
}
