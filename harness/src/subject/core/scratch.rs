//! A [`Scratch`] is the folders that Core runs in, which it must leave empty.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use career_cases::RequirementId as Id;
use tempfile::TempDir;

use super::requirement_failure;
use crate::{model::Outcome, temp::TempFolder};

const FOLDERS: [&str; 3] = ["working", "home", "temp"];

/// Empty working, home and temporary folders for one run of Core at a time.
pub(crate) struct Scratch(TempDir);

/// Keeps the scratch folders that were left empty. Making and removing a set costs a third as much
/// as a run of the fake.
pub(super) struct ScratchPool {
    unused: Mutex<Vec<Scratch>>,
    parent: TempFolder,
}

impl Scratch {
    /// The folder that holds the three.
    pub(super) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(super) fn folders(&self) -> [PathBuf; 3] {
        FOLDERS.map(|name| self.root().join(name))
    }

    pub(super) fn require_empty(&self) -> Outcome {
        for (name, folder) in FOLDERS.iter().zip(self.folders()) {
            if let Some(entry) = fs::read_dir(folder)?.next() {
                let seen = format!("{:?} in the {name} folder", entry?.file_name());
                return Err(requirement_failure(Id::COR_8, "no file left behind", seen));
            }
        }
        Ok(())
    }
}

impl ScratchPool {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self { unused: Mutex::default(), parent: TempFolder::new()? })
    }

    pub(super) fn take(&self) -> io::Result<Scratch> {
        if let Some(scratch) = self.unused.lock().unwrap_or_else(PoisonError::into_inner).pop() {
            return Ok(scratch);
        }
        let scratch = Scratch(tempfile::tempdir_in(self.parent.path())?);
        scratch.folders().iter().try_for_each(fs::create_dir)?;
        Ok(scratch)
    }

    pub(super) fn put_back(&self, scratch: Scratch) {
        self.unused.lock().unwrap_or_else(PoisonError::into_inner).push(scratch);
    }
}
