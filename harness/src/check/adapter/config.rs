//! The [`RunConfig`], which all the adapter cases of a run share.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use career_matrix::Release;

use crate::{
    os,
    protocol::{self, Start},
    subject::driver::DriverCommand,
};

/// How long a driver may take to say hello, to read a line or to exit. Many start at once, and
/// some must compile themselves first.
const DRIVER_WAIT: Duration = Duration::from_secs(20);

/// The driver to test, and the Core that the fakes stand in for.
#[derive(Clone, Debug)]
pub(crate) struct RunConfig {
    pub(crate) driver: DriverCommand,
    pub(crate) release: Release,
    pub(crate) release_file: Option<PathBuf>,
    pub(crate) real_core: Option<PathBuf>,
    pub(crate) time_scale: f64,
    /// A stage with no fake on it, for a driver that is between cases.
    pub(crate) empty_stage: PathBuf,
}

impl RunConfig {
    /// `duration`, stretched for a slow host.
    pub(crate) fn scaled(&self, duration: Duration) -> Duration {
        duration.mul_f64(self.time_scale)
    }

    /// How long a driver may take to say hello, to read a line or to exit.
    pub(crate) fn driver_wait(&self) -> Duration {
        self.scaled(DRIVER_WAIT)
    }

    /// Makes the folders of an empty stage in `root`, and returns the message that describes it.
    pub(crate) fn start(&self, root: &Path) -> io::Result<Start> {
        ["cwd", "home", "tmp"]
            .into_iter()
            .try_for_each(|name| fs::create_dir_all(root.join(name)))?;
        Ok(self.start_in(root))
    }

    /// The message for the empty stage, whose folders the run's first handshake has made.
    pub(super) fn empty_start(&self) -> Start {
        self.start_in(&self.empty_stage)
    }

    fn start_in(&self, root: &Path) -> Start {
        let [cwd, home, temp, path] = ["cwd", "home", "tmp", "path"].map(|name| root.join(name));
        let folders = os::stage::folder_variables(&home, &temp).into_iter().chain([("PATH", path)]);
        let env = folders.map(|(name, folder)| (name.to_owned(), text(&folder)));
        Start {
            protocol: protocol::VERSION,
            release: self.release.version.to_string(),
            release_file: self.release_file.clone(),
            cwd,
            env: env.chain([("PI_OFFLINE".into(), "1".into())]).collect(),
            package_root: None,
            node: None,
        }
    }
}

/// A path as the value of a variable.
pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
