//! [`TempFolder`]: a working folder that is removed even if its process is killed.
//!
//! Each folder holds a file that its owner keeps locked. The system releases that lock however the
//! owner ends, so a later process can tell which folders are abandoned, and removes them.

use std::{
    fs::{self, File},
    io,
    path::Path,
    sync::Once,
};

use tempfile::TempDir;

const PREFIX: &str = "career-conformance-";
const LOCK: &str = ".career-conformance-owner";

/// A new folder under the system's temp folder. Dropping it removes it.
#[derive(Debug)]
pub(crate) struct TempFolder {
    // Declared first, so that it is closed before the folder is removed.
    _lock: File,
    folder: TempDir,
}

impl TempFolder {
    pub(crate) fn new() -> io::Result<Self> {
        static CLEANUP: Once = Once::new();

        let parent = crate::os::stage::temp_dir();
        CLEANUP.call_once(|| remove_abandoned(&parent));
        Self::new_in(&parent)
    }

    fn new_in(parent: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        // The file gets its name only once it is locked, so nobody finds it free in between. On a
        // file system without locks it never does, and the folder is not taken for abandoned.
        let unnamed = folder.path().join(LOCK).with_extension("new");
        let lock = File::create_new(&unnamed)?;
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, folder.path().join(LOCK))?;
        }
        Ok(Self { _lock: lock, folder })
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// A folder that cannot be removed, such as another user's, is no reason to stop.
fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_ours && is_abandoned(&entry.path()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

fn is_abandoned(folder: &Path) -> bool {
    let path = folder.join(LOCK);
    path.is_file() && File::options().write(true).open(path).is_ok_and(|it| it.try_lock().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_whose_owner_has_gone_is_removed() {
        let parent = tempfile::tempdir().unwrap();
        let in_use = TempFolder::new_in(parent.path()).unwrap();
        let [abandoned, checkout] = ["a1b2c3", "main"].map(|name| {
            let folder = parent.path().join(format!("{PREFIX}{name}"));
            fs::create_dir(&folder).unwrap();
            folder
        });
        fs::write(abandoned.join(LOCK), "").unwrap();

        remove_abandoned(parent.path());
        assert!(in_use.path().exists() && checkout.exists() && !abandoned.exists());
    }
}
