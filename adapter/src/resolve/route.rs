use std::path::{Path, PathBuf};

use process_boundary::{Child, Program, SpawnError};
use serde::Serialize;

use crate::{
    Environment,
    os::{self, FileIdentity},
};

/// Where Core can come from, in the order tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CoreSource {
    /// `CAREER_CLI_PATH`, or the builder's executable. When it is set, nothing else is tried.
    Explicit,
    /// The first executable `career` on `PATH`.
    Path,
    /// The launcher under the package root.
    PackageLocal,
    /// The launcher that npm acquired.
    Acquired,
}

impl CoreSource {
    pub(super) const ALL: [Self; 4] =
        [Self::Explicit, Self::Path, Self::PackageLocal, Self::Acquired];
}

/// A way to start something that may be Core.
pub(crate) struct Candidate {
    pub(crate) source: CoreSource,
    program: PathBuf,
    script: Option<PathBuf>,
    files: Vec<WatchedFile>,
}

/// A path, and the identity that its file had when the candidate was found.
pub(super) struct WatchedFile {
    pub(super) path: PathBuf,
    identity: Option<FileIdentity>,
}

impl WatchedFile {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { identity: FileIdentity::of(&path), path }
    }
}

impl Candidate {
    pub(super) fn executable(source: CoreSource, path: PathBuf) -> Self {
        let files =
            [path.clone()].into_iter().chain(os::shadowing_file(&path)).map(WatchedFile::new);
        Self { source, files: files.collect(), program: path, script: None }
    }

    pub(super) fn launcher(
        source: CoreSource,
        node: PathBuf,
        script: WatchedFile,
        manifest: WatchedFile,
    ) -> Self {
        let mut candidate = Self::executable(source, node);
        candidate.script = Some(script.path.clone());
        candidate.files.extend([script, manifest]);
        candidate
    }

    /// The launcher's script, or else the executable.
    pub(super) fn location(&self) -> &Path {
        self.script.as_ref().unwrap_or(&self.program)
    }

    pub(super) fn is_unchanged(&self) -> bool {
        self.files.iter().all(|file| FileIdentity::of(&file.path) == file.identity)
    }

    pub(super) fn spawn(&self, arguments: &[&str], env: &Environment) -> Result<Child, SpawnError> {
        Program::new(&self.program).args(&self.script).args(arguments).env(env).spawn()
    }
}
