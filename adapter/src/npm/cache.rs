use std::{
    fs::{self, File, TryLockError},
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::PathBuf,
    time::Duration,
};

use crate::{Environment, Error, ErrorCode::RuntimeAcquisitionFailed, host::Host, os};

const LOCK_POLL: Duration = Duration::from_millis(20);

/// A cache of npm's that only this user can reach, for one release from one registry.
///
/// Two npm processes at once, or one that is interrupted, can leave a cache broken for good. So
/// they take turns, and a cache is emptied unless a run is known to have finished in it.
pub(super) struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub(super) fn open(host: &Host, environment: &Environment) -> Result<Self, Error> {
        let homeless =
            "There is no home folder to keep npm's cache in. Set HOME, or LOCALAPPDATA on Windows.";
        let root = os::cache_home(environment).ok_or(RuntimeAcquisitionFailed.because(homeless))?;
        let root = root.join("career-adapter");
        os::create_private_folder(&root).map_err(unusable)?;
        let mut registry = DefaultHasher::new();
        host.mirror.iter().flatten().next().map(crate::Mirror::url).hash(&mut registry);
        let cache =
            Self { folder: root.join(format!("{}-{:x}", host.release.version, registry.finish())) };
        fs::create_dir_all(cache.empty_folder()).map_err(unusable)?;
        Ok(cache)
    }

    pub(super) fn npm_folder(&self) -> PathBuf {
        self.folder.join("npm")
    }

    pub(super) fn empty_folder(&self) -> PathBuf {
        self.folder.join("empty")
    }

    /// Waits until no other process is using the cache. The turn lasts until the file is dropped.
    pub(super) async fn take_turn(&self) -> Result<File, Error> {
        // Never truncated: on Windows a lock also guards the file's content.
        let lock =
            File::options().write(true).create(true).truncate(false).open(self.folder.join("lock"));
        let lock = lock.map_err(unusable)?;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_POLL).await,
                Err(TryLockError::Error(error)) => return Err(unusable(error)),
            }
        }
        if !self.marker().exists() && self.npm_folder().exists() {
            fs::remove_dir_all(self.npm_folder()).map_err(unusable)?;
        }
        Ok(lock)
    }

    pub(super) fn trust(&self) -> Result<(), Error> {
        fs::create_dir_all(self.npm_folder())
            .and_then(|()| fs::write(self.marker(), ""))
            .map_err(unusable)
    }

    pub(super) fn distrust(&self) {
        let _ = fs::remove_file(self.marker());
    }

    /// Inside what it vouches for, so that removing the one removes the other.
    fn marker(&self) -> PathBuf {
        self.npm_folder().join("finished")
    }
}

fn unusable(_: io::Error) -> Error {
    RuntimeAcquisitionFailed.because(
        "The `career-adapter` folder in the user's cache is not writable, or belongs to someone else.",
    )
}
