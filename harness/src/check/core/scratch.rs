//! The folders that Core runs in, which it must leave empty.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::TempDir;

use super::{Judged, miss};

const FOLDERS: [&str; 3] = ["working", "home", "temp"];

/// Empty working, home and temporary folders for one run of Core at a time.
pub(super) struct Scratch(TempDir);

impl Scratch {
    pub(super) fn new() -> Judged<Self> {
        let root = tempfile::Builder::new().prefix("career-core-").tempdir()?;
        FOLDERS.iter().try_for_each(|name| fs::create_dir(root.path().join(name)))?;
        Ok(Self(root))
    }

    /// The folder around the three.
    pub(super) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(super) fn folders(&self) -> [PathBuf; 3] {
        FOLDERS.map(|name| self.root().join(name))
    }

    pub(super) fn check_empty(&self) -> Judged {
        for (name, folder) in FOLDERS.iter().zip(self.folders()) {
            if let Some(entry) = fs::read_dir(folder)?.next() {
                let seen = format!("{:?} in the {name} folder", entry?.file_name());
                return Err(miss("COR-8", "no file left behind", seen));
            }
        }
        Ok(())
    }
}

/// Scratch folders that were left as they were found. Making and removing a set costs a third as
/// much as a run of the fake.
#[derive(Default)]
pub(super) struct Spares(Mutex<Vec<Scratch>>);

impl Spares {
    pub(super) fn take(&self) -> Judged<Scratch> {
        let spare = self.lock().pop();
        spare.map_or_else(Scratch::new, Ok)
    }

    pub(super) fn put_back(&self, scratch: Scratch) {
        self.lock().push(scratch);
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Scratch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
