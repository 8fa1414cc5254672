//! A [`CoreCommand`] is the command line that starts a Core.

use std::{ffi::OsString, path::PathBuf};

/// How Core is started, such as by an executable alone or by Node with a launcher's script.
#[derive(Clone, Debug)]
pub(crate) struct CoreCommand {
    pub program: PathBuf,
    /// The arguments that come before Core's own.
    pub arguments: Vec<OsString>,
}

impl From<PathBuf> for CoreCommand {
    fn from(program: PathBuf) -> Self {
        Self { program, arguments: Vec::new() }
    }
}
