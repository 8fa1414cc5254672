use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Result;
use career_matrix::Release;

use crate::protocol::{self, Start, Variables};

/// What is the same for every case of a run.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) release: Release,
    pub(crate) release_file: Option<PathBuf>,
    pub(crate) real_core: Option<PathBuf>,
    pub(crate) time_scale: f64,
}

impl Setting {
    /// `duration`, stretched for a slow host.
    pub(crate) fn scaled(&self, duration: Duration) -> Duration {
        duration.mul_f64(self.time_scale)
    }

    /// A `start` for an empty world in `root`.
    pub(crate) fn start(&self, root: &Path) -> Result<Start> {
        let [cwd, home, temp, path] = ["cwd", "home", "tmp", "path"].map(|name| root.join(name));
        [&cwd, &home, &temp].into_iter().try_for_each(fs::create_dir_all)?;
        let local = home.join("AppData").join("Local");
        let mut folders = vec![("HOME", &home), ("PATH", &path), ("TMPDIR", &temp)];
        let mut env = Variables::from([("PI_OFFLINE".into(), "1".into())]);
        if cfg!(windows) {
            folders.extend([
                ("USERPROFILE", &home),
                ("LOCALAPPDATA", &local),
                ("TEMP", &temp),
                ("TMP", &temp),
            ]);
            env.insert("SystemRoot".into(), std::env::var("SystemRoot")?);
        }
        env.extend(folders.into_iter().map(|(name, folder)| (name.into(), text(folder))));
        Ok(Start {
            protocol: protocol::VERSION,
            release: self.release.version.to_string(),
            release_file: self.release_file.clone(),
            cwd,
            env,
            package_root: None,
            node: None,
        })
    }
}

/// A path as the value of a variable.
pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
