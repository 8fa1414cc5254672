use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use process_boundary::time::sleep;
use sha2::{Digest, Sha256};

use crate::{Environment, Error, ErrorCode::RuntimeAcquisitionFailed, Mirror, Release, os};

const LOCK_POLL: Duration = Duration::from_millis(20);

/// A cache of npm's that only this user can reach, for one release from one registry.
///
/// Two npm processes at once, or one that is interrupted, can leave a cache broken for good. So
/// they lock it, and a cache is emptied unless it is marked as complete.
pub(super) struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub(super) fn open(
        release: &Release,
        mirror: Option<&Mirror>,
        environment: &Environment,
    ) -> Result<Self, Error> {
        let no_home =
            "There is no home folder to keep npm's cache in. Set HOME, or LOCALAPPDATA on Windows.";
        let root = os::cache_home(environment).ok_or(RuntimeAcquisitionFailed.because(no_home))?;
        // npm tells where it installed by way of a `PATH`.
        let separator = "The path of the user's cache folder holds a character that PATH cannot. Set XDG_CACHE_HOME to a folder with no colon in it.";
        std::env::join_paths([&root]).map_err(|_| RuntimeAcquisitionFailed.because(separator))?;
        let root = root.join("career-adapter");
        os::create_private_folder(&root).map_err(unusable_cache_error)?;
        let cache = Self { folder: root.join(folder_name(release, mirror)) };
        fs::create_dir_all(cache.empty_folder()).map_err(unusable_cache_error)?;
        Ok(cache)
    }

    pub(super) fn npm_folder(&self) -> PathBuf {
        self.folder.join("npm")
    }

    pub(super) fn empty_folder(&self) -> PathBuf {
        self.folder.join("empty")
    }

    /// Waits until no other process is using the cache. The lock lasts until the file is dropped.
    pub(super) async fn lock(&self) -> Result<File, Error> {
        // The file is never truncated, because on Windows a lock also guards its content.
        let lock =
            File::options().write(true).create(true).truncate(false).open(self.folder.join("lock"));
        let lock = lock.map_err(unusable_cache_error)?;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) => sleep(LOCK_POLL).await,
                Err(TryLockError::Error(error)) => return Err(unusable_cache_error(error)),
            }
        }
        if self.digest().is_none() && self.npm_folder().exists() {
            fs::remove_dir_all(self.npm_folder()).map_err(unusable_cache_error)?;
        }
        Ok(lock)
    }

    /// Gives a program that npm installed the mode that it would have had under umask 022. The
    /// cache must be locked.
    pub(super) fn undo_umask(&self, program: &Path) -> Result<(), Error> {
        os::undo_umask(program, &self.folder.join("umask")).map_err(unusable_cache_error)
    }

    /// The digest of the install as npm left it, if the cache is marked as complete.
    pub(super) fn digest(&self) -> Option<String> {
        fs::read_to_string(self.marker()).ok()
    }

    pub(super) fn mark_complete(&self, digest: &str) -> Result<(), Error> {
        fs::create_dir_all(self.npm_folder())
            .and_then(|()| fs::write(self.marker(), digest))
            .map_err(unusable_cache_error)
    }

    /// Has the next process that locks the cache empty it.
    pub(super) fn invalidate(&self) {
        let _ = fs::remove_file(self.marker());
    }

    /// The marker is inside npm's folder, so that deleting that folder deletes it too.
    fn marker(&self) -> PathBuf {
        self.npm_folder().join("finished")
    }
}

/// A digest of the files directly in `folders`, and of `programs` and whether they can be run.
pub(super) fn digest_of<'a>(
    folders: impl Iterator<Item = &'a PathBuf>,
    programs: &[PathBuf],
) -> String {
    let entries = folders.flat_map(fs::read_dir).flatten().flatten();
    let files: BTreeSet<_> = entries.map(|entry| entry.path()).chain(programs.to_vec()).collect();
    let mut digest = Sha256::new();
    for file in files.iter().filter(|file| file.is_file()) {
        digest.update(Sha256::digest(fs::read(file).unwrap_or_default()));
        digest.update([u8::from(process_boundary::is_executable(file))]);
    }
    hex::encode(digest.finalize())
}

/// The name is the same in every build of the adapter, and does not depend on a login.
fn folder_name(release: &Release, mirror: Option<&Mirror>) -> String {
    let registry = mirror.map(|mirror| hex::encode(&Sha256::digest(mirror.url())[..8]));
    format!("{}-{}", release.version, registry.as_deref().unwrap_or("default"))
}

fn unusable_cache_error(cause: io::Error) -> Error {
    match cause.kind() {
        _ if process_boundary::is_exhaustion(&cause) => crate::ErrorCode::ProcessFailure.into(),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            RuntimeAcquisitionFailed.because("The disk that holds the user's cache folder is full.")
        }
        _ => RuntimeAcquisitionFailed.because(
            "The `career-adapter` folder in the user's cache is not writable, or belongs to someone else.",
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folders_name_is_fixed_by_the_release_and_the_mirrors_address() {
        let release = Release::default();
        let name = |url: &str| folder_name(&release, url.parse().ok().as_ref());
        assert_eq!(name(""), format!("{}-default", release.version));
        for url in ["https://mirror.example/", "https://ann:secret@MIRROR.example"] {
            assert_eq!(name(url), format!("{}-a1b51576f12f0526", release.version));
        }
    }
}
