use std::{
    ffi::{OsStr, OsString},
    io,
    path::{Path, PathBuf},
};

use crate::{Child, Environment, Tree, os};

/// A command line to run directly, with no shell and an environment that starts empty.
#[must_use]
pub struct Program {
    pub(crate) path: PathBuf,
    pub(crate) arguments: Vec<OsString>,
    pub(crate) environment: Environment,
    pub(crate) directory: Option<PathBuf>,
}

impl Program {
    /// The executable at `path`, run under that very name even when it is a link. A bare name is
    /// looked for on the child's own `PATH`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let environment = Environment::default();
        Self { path: path.into(), arguments: Vec::new(), environment, directory: None }
    }

    /// Appends one argument.
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    /// Appends arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.arguments.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    /// Gives the child these variables.
    pub fn env(self, environment: &Environment) -> Self {
        let add = |ours: Environment, (name, value)| ours.with(name, value);
        Self { environment: environment.iter().fold(self.environment, add), ..self }
    }

    /// Starts the child in `directory` instead of ours.
    pub fn current_dir(self, directory: impl AsRef<Path>) -> Self {
        Self { directory: Some(directory.as_ref().to_owned()), ..self }
    }

    /// Starts the child, which has been given nothing yet. Must be called within a Tokio runtime.
    pub fn spawn(self) -> Result<Child, SpawnError> {
        if os::discards_exit_statuses() {
            return Err(SpawnError::SigchldIgnored);
        }
        let (group, pipes) = os::Group::spawn(&self)?;
        Ok(Child::new(Tree::new(group), pipes))
    }
}

/// Why no child was started.
#[derive(Debug, thiserror::Error)]
pub enum SpawnError {
    /// The executable, or the interpreter that it names, does not exist.
    #[error("it does not exist")]
    Missing,
    /// The file is there but cannot be run: its mode, its format, its mount, or an open writer.
    #[error("it cannot be executed: {0}")]
    NotExecutable(io::Error),
    /// The host is out of descriptors, processes or memory, which says nothing about the file.
    #[error("the system has no room for another process: {0}")]
    Exhausted(io::Error),
    /// The host has told the system to discard exit statuses, so no run could be judged.
    #[error("this process ignores SIGCHLD, so it cannot learn how a child ends")]
    SigchldIgnored,
}

impl SpawnError {
    /// Whether the cause lies in this process or its system, and says nothing about the file.
    pub fn is_host_fault(&self) -> bool {
        matches!(self, Self::Exhausted(_) | Self::SigchldIgnored)
    }
}

impl From<io::Error> for SpawnError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ if os::is_exhaustion(&error) => Self::Exhausted(error),
            _ => Self::NotExecutable(error),
        }
    }
}
