use std::{
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
    process::Stdio,
};

use tokio::process::Command;

use crate::{Child, Environment, Tree, os};

/// A command line to run directly, with no shell and an environment that starts empty.
#[must_use]
pub struct Program(Command);

impl Program {
    /// The executable at `path`, run under that very name even when it is a link.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let mut command = Command::new(path.into());
        command.env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self(command)
    }

    /// Appends one argument.
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    /// Appends arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.0.args(args);
        self
    }

    /// Gives the child these variables.
    pub fn env(mut self, environment: &Environment) -> Self {
        self.0.envs(environment.iter());
        self
    }

    /// Starts the child in `directory` instead of ours.
    pub fn current_dir(mut self, directory: impl AsRef<Path>) -> Self {
        self.0.current_dir(directory);
        self
    }

    /// Starts the child, which has been given nothing yet. Must be called within a Tokio runtime.
    pub fn spawn(self) -> Result<Child, SpawnError> {
        let (group, pipes) = os::Group::spawn(self.0).map_err(SpawnError::from)?;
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
