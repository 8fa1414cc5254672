//! [`Fingerprint`] shows whether a file was replaced, removed or rewritten.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::bug::Bug;

pub(super) struct Fingerprint {
    path: PathBuf,
    stamp: Option<Stamp>,
}

impl Fingerprint {
    pub(super) fn take(path: &Path) -> Self {
        Self { path: path.to_owned(), stamp: Stamp::of(path) }
    }

    pub(super) fn still_holds(&self) -> bool {
        self.stamp == Stamp::of(&self.path)
    }
}

#[derive(PartialEq, Eq)]
struct Stamp {
    inode: (u64, u64),
    size: u64,
    modified: (i64, i64),
    changed: (i64, i64),
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let mut file = fs::metadata(path).ok()?;
        if Bug::FingerprintOfLink.is_on() {
            file = fs::symlink_metadata(path).ok()?;
        }
        let stamp = Self {
            inode: (file.dev(), file.ino()),
            size: file.len(),
            modified: (file.mtime(), file.mtime_nsec()),
            changed: (file.ctime(), file.ctime_nsec()),
        };
        if Bug::FingerprintIsSizeAndMtime.is_on() {
            return Some(Self { inode: (0, 0), changed: (0, 0), ..stamp });
        }
        Some(stamp)
    }
}
