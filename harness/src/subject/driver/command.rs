use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use process_boundary::{Environment, Program};

/// How to start a driver.
#[derive(Clone, Debug)]
pub(crate) struct DriverCommand {
    program: PathBuf,
    arguments: Vec<String>,
    environment: Environment,
}

impl DriverCommand {
    /// The Rust adapter's driver, which is this program.
    pub(crate) fn built_in() -> Result<Self> {
        Ok(Self::new(std::env::current_exe()?, vec!["driver".to_owned()]))
    }

    /// Splits a command line as a shell would, though none is run.
    pub(crate) fn split(line: &str) -> Result<Vec<String>> {
        // A backslash in a Windows path escapes nothing.
        let line = if cfg!(windows) { line.replace('\\', "/") } else { line.to_owned() };
        shlex::split(&line).context("the driver's command has a quote that is never closed")
    }

    /// A program, found as a shell would find it, and its arguments.
    pub(crate) fn from_words(words: &[String]) -> Result<Self> {
        let (name, arguments) = words.split_first().context("the driver's command is empty")?;
        let program = if Path::new(name).components().count() > 1 {
            std::path::absolute(name)?
        } else {
            let found = Environment::of_this_process().find_program(name);
            found.with_context(|| {
                format!(
                    "the driver's program {name:?} is not on PATH; write ./{name} for a file here"
                )
            })?
        };
        Ok(Self::new(program, arguments.to_vec()))
    }

    fn new(program: PathBuf, arguments: Vec<String>) -> Self {
        Self {
            program,
            arguments,
            environment: Environment::of_this_process().with("PI_OFFLINE", "1"),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.program
    }

    pub(super) fn program(&self) -> Program {
        Program::new(&self.program).args(&self.arguments).env(&self.environment)
    }
}
