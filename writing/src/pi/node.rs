use std::path::PathBuf;

use process_boundary::{Bounds, Ending, Environment, NodeError, Program, real_node};

use super::failure::{not_started, stopped};
use crate::{CancellationToken, Code, Error, fingerprint::FingerprintBuilder};

const OLDEST: (u32, u32) = (22, 19);
const UNSUPPORTED: Error =
    Code::Install.because("Pi needs Node 22.19 or later as the first node on PATH.");
const BROKEN: Error = Code::Install.because(
    "The first node on PATH failed to run a script. Check it, and the limit on open files.",
);

/// The `node` on `PATH`. It is not run before a send: a version manager's shim may download.
pub(crate) struct Node {
    found: PathBuf,
    environment: Environment,
}

impl Node {
    pub(crate) fn find(host: &Environment) -> Result<Self, Error> {
        let environment = host.allowing(Environment::VERSION_MANAGERS.iter().chain(&["HOME"]));
        let found = environment.find_program("node").and_then(|path| path.canonicalize().ok());
        Ok(Self { found: found.ok_or(UNSUPPORTED)?, environment })
    }

    pub(crate) fn add_to(&self, fingerprint: &mut FingerprintBuilder) {
        fingerprint.add_os("node", &self.found);
        fingerprint.add_environment(&self.environment);
    }

    /// The executable behind any shim, if it is new enough for Pi.
    pub(crate) async fn real(
        &self,
        bounds: Bounds,
        cancel: &CancellationToken,
    ) -> Result<PathBuf, Error> {
        let node = match real_node(&self.environment, bounds, cancel).await {
            Ok(node) => node,
            Err(NodeError::Stopped(stop)) => return Err(stopped(stop)),
            Err(NodeError::Spawn(error)) => return Err(not_started(error)),
            Err(NodeError::NotOnPath) => return Err(UNSUPPORTED),
            Err(NodeError::NoAnswer) => return Err(BROKEN),
        };
        let child = Program::new(&node).arg("--version").env(&self.environment).spawn();
        let outcome = child.map_err(not_started)?.run(&[], bounds, cancel).await;
        if let Ending::Stopped(stop) = outcome.ending {
            return Err(stopped(stop));
        }
        let supported = version_in(&outcome.stdout).is_some_and(|version| version >= OLDEST);
        supported.then_some(node).ok_or(UNSUPPORTED)
    }
}

fn version_in(stdout: &[u8]) -> Option<(u32, u32)> {
    let mut numbers = str::from_utf8(stdout).ok()?.strip_prefix('v')?.split('.');
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}
