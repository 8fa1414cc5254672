//! What `--core` names.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use career_matrix::Version;
use process_boundary::{Bounds, CancellationToken, Ending, Environment, Program};

/// The source of honest answers.
#[derive(Clone, Debug)]
pub(crate) enum CoreUnderTest {
    Fake,
    Real { executable: PathBuf, version: Version },
}

impl CoreUnderTest {
    pub(crate) async fn open(spec: &str, cancel: &CancellationToken) -> Result<Self> {
        if spec == "fake" {
            return Ok(Self::Fake);
        }
        let executable = std::path::absolute(spec)?;
        let version = ask_version(&executable, cancel).await;
        Ok(Self::Real {
            version: version.with_context(|| format!("{spec} is not a Career Core"))?,
            executable,
        })
    }

    pub(crate) fn executable(&self) -> Option<&Path> {
        if let Self::Real { executable, .. } = self { Some(executable) } else { None }
    }

    pub(crate) fn version(&self) -> Option<&Version> {
        if let Self::Real { version, .. } = self { Some(version) } else { None }
    }
}

async fn ask_version(executable: &Path, cancel: &CancellationToken) -> Result<Version> {
    let child =
        Program::new(executable).arg("--version").env(&Environment::of_this_process()).spawn()?;
    let outcome = child.run(&[], Bounds::within(Duration::from_secs(10)), cancel).await;
    let printed = String::from_utf8_lossy(&outcome.stdout);
    let version = printed.trim().strip_prefix("career ").and_then(|version| version.parse().ok());
    version
        .filter(|_| outcome.ending == Ending::Exited(0))
        .context("`--version` did not print `career VERSION`")
}
