use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use process_boundary::Environment;

use crate::{Code, Error, os};

const NOT_MADE: Error =
    Code::Cleanup.because("No private directory could be made. Set TMPDIR to a writable folder.");

/// A private, empty directory for Pi to start in. Dropping it removes it if that is safe.
pub(crate) struct Workdir {
    path: PathBuf,
    /// The directory is held open, so that no other directory can be given its inode.
    identity: File,
}

impl Workdir {
    pub(crate) fn create(host: &Environment) -> Result<Self, Error> {
        let parent = host.get("TMPDIR").map(Path::new).filter(|path| path.is_absolute());
        let mut builder = tempfile::Builder::new();
        os::keep_private(&mut builder);
        let created = builder.prefix("pi-writing-").tempdir_in(parent.unwrap_or("/tmp".as_ref()));
        // `keep` gives up tempfile's own removal, which is recursive.
        let workdir =
            created.and_then(|dir| Ok(Self { identity: File::open(&dir)?, path: dir.keep() }));
        workdir.map_err(|cause| NOT_MADE.or_exhausted(&cause))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn remove(self) -> Result<(), Error> {
        Code::Cleanup.unless(
            self.remove_if_ours_and_empty(),
            "Pi's private directory was replaced or is not empty, so it was left as it is. \
             Look for pi-writing-* in the temporary folder.",
        )
    }

    /// Opens nothing, so it works when the run failed for want of descriptors.
    fn remove_if_ours_and_empty(&self) -> bool {
        let both = fs::symlink_metadata(&self.path).ok().zip(self.identity.metadata().ok());
        both.is_some_and(|(found, ours)| os::is_same_file(&found, &ours))
            && fs::remove_dir(&self.path).is_ok()
    }
}

impl Drop for Workdir {
    fn drop(&mut self) {
        self.remove_if_ours_and_empty();
    }
}
