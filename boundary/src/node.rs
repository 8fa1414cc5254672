use std::path::{Path, PathBuf};

use crate::{Bounds, CancellationToken, Ending, Environment, Program, SpawnError, Stop};

/// Why there is no real Node to run.
#[derive(Debug, thiserror::Error)]
pub enum NodeError {
    /// No absolute `PATH` entry holds a `node`.
    #[error("there is no node on PATH")]
    NotOnPath,
    /// The `node` on `PATH` could not be started.
    #[error("the node on PATH did not start: {0}")]
    Spawn(#[from] SpawnError),
    /// That `node` was stopped before it answered.
    #[error("the node on PATH was stopped before it answered")]
    Stopped(Stop),
    /// The answer was not the path of an executable.
    #[error("the node on PATH did not say where it is installed")]
    NoAnswer,
}

/// The real Node: the first `node` on `environment`'s `PATH`, asked for its `process.execPath`.
///
/// What `PATH` holds is often a shim, and only the real executable has npm beside it.
/// `environment` is given to that child as it is.
pub async fn real_node(
    environment: &Environment,
    bounds: Bounds,
    cancel: &CancellationToken,
) -> Result<PathBuf, NodeError> {
    let found = environment.find_program("node").ok_or(NodeError::NotOnPath)?;
    let child = Program::new(found).args(["-p", "process.execPath"]).env(environment).spawn()?;
    let outcome = child.run(&[], bounds, cancel).await;
    match outcome.ending {
        Ending::Exited(0) => executable_named_by(&outcome.stdout).ok_or(NodeError::NoAnswer),
        Ending::Stopped(stop) => Err(NodeError::Stopped(stop)),
        Ending::Exited(_) | Ending::Signalled => Err(NodeError::NoAnswer),
    }
}

fn executable_named_by(stdout: &[u8]) -> Option<PathBuf> {
    // A shim may print a notice first.
    let path = Path::new(str::from_utf8(stdout).ok()?.lines().next_back()?);
    (path.is_absolute() && crate::is_executable(path)).then(|| dunce::canonicalize(path).ok())?
}
