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
pub enum Source {
    /// `CAREER_CLI_PATH`, or the builder's executable. When it is set, nothing else is tried.
    Explicit,
    /// The first executable `career` on `PATH`.
    Path,
    /// The launcher under the package root.
    PackageLocal,
    /// The launcher that npm acquired.
    Acquired,
}

impl Source {
    pub(super) const ALL: [Self; 4] =
        [Self::Explicit, Self::Path, Self::PackageLocal, Self::Acquired];
}

/// A way to start something that may be Core.
pub(crate) struct Candidate {
    pub(crate) source: Source,
    program: PathBuf,
    script: Option<PathBuf>,
    files: Vec<WatchedFile>,
}

/// A file, and what it was when we first looked.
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
    pub(super) fn executable(source: Source, path: PathBuf) -> Self {
        let files =
            [path.clone()].into_iter().chain(os::shadowing_file(&path)).map(WatchedFile::new);
        Self { source, files: files.collect(), program: path, script: None }
    }

    pub(super) fn launcher(
        source: Source,
        node: PathBuf,
        script: WatchedFile,
        manifest: WatchedFile,
    ) -> Self {
        let mut candidate = Self::executable(source, node);
        candidate.script = Some(script.path.clone());
        candidate.files.extend([script, manifest]);
        candidate
    }

    /// The file that a person would call the Core.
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
