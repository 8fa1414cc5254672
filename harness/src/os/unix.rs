pub(crate) use std::os::unix::fs::symlink;
use std::{
    fs::{self, Metadata, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub(crate) const HAS_SIGTERM: bool = true;

/// How many files a run may have open, once it has asked.
pub(crate) fn most_open_files() -> u64 {
    // macOS refuses much more, even where the hard limit is infinite.
    const ENOUGH: u64 = 8192;

    getrlimit(Resource::Nofile).maximum.unwrap_or(ENOUGH).min(ENOUGH)
}

/// Lifts the soft limit on open files, which macOS sets too low for a worker on each of a few cores.
pub(crate) fn allow_many_open_files() {
    let limit = getrlimit(Resource::Nofile);
    let current = limit.current.map(|current| current.max(most_open_files()));
    // A run that does then run out says so.
    let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
}

/// A file here can be removed or renamed whoever has it open.
pub(crate) fn is_in_use(_: &io::Error) -> bool {
    false
}

pub(crate) fn mode(file: &Metadata) -> Option<u32> {
    Some(file.mode() & 0o7777)
}

pub(crate) fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}
