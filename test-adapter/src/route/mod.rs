//! [`Route`] is one way to run Core, and [`Resolver`] finds the one to use.
//!
//! `sources` tries the places in order. `search` runs that on a thread which overlapping calls
//! share, and `resolver` keeps a search that succeeded as the cache.

mod fingerprint;
mod launcher;
mod resolver;
mod search;
mod sources;

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use self::fingerprint::Fingerprint;
pub(crate) use self::resolver::Resolver;
use crate::bug::Bug;
use crate::environment::Environment;
use crate::release::Release;

/// What the host settles once, for all calls.
pub(crate) struct Host {
    pub(crate) release: Release,
    pub(crate) package_root: Option<PathBuf>,
    pub(crate) node: Option<PathBuf>,
}

/// The places that can supply Core, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Override,
    Path,
    PackageLocal,
    Acquired,
}

pub(crate) struct Route {
    pub(crate) source: Source,
    /// Core itself, or Node.
    program: PathBuf,
    /// The launcher's script, if the program is Node.
    script: Option<PathBuf>,
    /// The route's files as they were before the probe.
    fingerprints: Vec<Fingerprint>,
}

impl Route {
    fn executable(source: Source, mut program: PathBuf) -> Self {
        if Bug::PathHitRunByTarget.is_on() && source == Source::Path {
            program = program.canonicalize().unwrap_or(program);
        }
        let fingerprints = vec![Fingerprint::take(&program)];
        Self { source, program, script: None, fingerprints }
    }

    pub(crate) fn command(&self, arguments: &[impl AsRef<OsStr>], env: &Environment) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.script);
        if Bug::LauncherRunByShebang.is_on()
            && let Some(script) = &self.script
        {
            command = Command::new(script);
        }
        command.args(arguments).args(["--format", "json-compact"]);
        command.env_clear().envs(env.for_core());
        if Bug::LauncherGetsWholeEnvironment.is_on() && self.is_launcher() {
            command.envs(env.all());
        }
        command
    }

    pub(crate) fn is_launcher(&self) -> bool {
        self.script.is_some()
    }

    fn is_unchanged(&self) -> bool {
        if Bug::AcquiredRouteNeverRechecked.is_on() && self.source == Source::Acquired {
            return true;
        }
        self.fingerprints.iter().all(Fingerprint::still_holds)
    }
}
