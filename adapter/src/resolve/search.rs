use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use process_boundary::{Bounds, NodeError, Stop};

use super::{
    OVERRIDE_VARIABLE, Resolver, Route,
    flight::Controls,
    launcher::Launcher,
    probe::probe,
    route::{Candidate, Source},
};
use crate::{
    Error,
    ErrorCode::{self, RuntimeAcquisitionFailed, RuntimeUnavailable},
    host::Place,
    npm::{self, Acquired},
};

const MAX_OVERRIDE_BYTES: usize = 4_096;

/// The story of one search for Core.
#[derive(Clone)]
pub struct Diagnosis {
    pub(super) misses: Vec<(Source, Error)>,
    pub(super) outcome: Result<Arc<Route>, Error>,
}

impl Diagnosis {
    /// Each source that gave no Core, in order, with the reason.
    pub fn misses(&self) -> &[(Source, Error)] {
        &self.misses
    }

    /// The chosen source with its executable or launcher script, or the error that a call gets.
    pub fn chosen(&self) -> Result<(Source, &Path), &Error> {
        self.outcome.as_ref().map(|route| (route.source, route.location()))
    }
}

pub(super) struct Search<'a> {
    resolver: &'a Resolver,
    controls: &'a Controls,
    /// Asked for at most once.
    node: Option<Result<PathBuf, Error>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(resolver: &'a Resolver, controls: &'a Controls) -> Self {
        Self { resolver, controls, node: None }
    }

    /// Tries each source in turn. One that has stopped working fails its probe, and so gives way.
    pub(super) async fn run(mut self) -> Diagnosis {
        let mut misses = Vec::new();
        for source in Source::ALL {
            match self.attempt(source).await {
                Ok(route) => return Diagnosis { misses, outcome: Ok(Arc::new(route)) },
                Err(error) => {
                    misses.push((source, error.clone()));
                    if ends_the_search(source, &error) {
                        return Diagnosis { misses, outcome: Err(error) };
                    }
                }
            }
        }
        Diagnosis { misses, outcome: Err(RuntimeUnavailable.into()) }
    }

    async fn attempt(&mut self, source: Source) -> Result<Route, Error> {
        let Resolver { host, environment, .. } = self.resolver;
        let candidate = match source {
            Source::Explicit => Candidate::executable(source, self.explicit()?),
            Source::Path => {
                let found = environment.find_program(&host.release.launcher.executable);
                let none = RuntimeUnavailable.because("PATH holds no executable `career`.");
                Candidate::executable(source, found.ok_or(none)?)
            }
            Source::PackageLocal => {
                let launcher = Launcher::package_local(&host.package_root, &host.release)?;
                launcher.run_by(self.node().await?, source)
            }
            Source::Acquired => return self.acquired().await,
        };
        self.probe(candidate).await
    }

    fn explicit(&self) -> Result<PathBuf, Error> {
        let Resolver { host, environment, .. } = self.resolver;
        let path = host.executable.as_deref().or(environment.get(OVERRIDE_VARIABLE).map(Path::new));
        let path = path.ok_or(RuntimeUnavailable.because("CAREER_CLI_PATH is not set."))?;
        let valid = path.is_absolute() && path.as_os_str().len() <= MAX_OVERRIDE_BYTES;
        valid.then(|| path.to_owned()).ok_or(ErrorCode::InvalidExecutableOverride.into())
    }

    async fn acquired(&mut self) -> Result<Route, Error> {
        let acquired = self.acquire().await?;
        let node = self.node().await?;
        let route = match Launcher::inspect(&acquired.package, &self.resolver.host.release) {
            Ok(launcher) => self.probe(launcher.run_by(node, Source::Acquired)).await,
            Err(flaw) => Err(RuntimeAcquisitionFailed.because(flaw)),
        };
        route.inspect_err(|error| {
            if matches!(error.code(), RuntimeAcquisitionFailed | ErrorCode::ManagedContractInvalid)
            {
                acquired.discard();
            }
        })
    }

    pub(super) async fn acquire(&mut self) -> Result<Acquired, Error> {
        let Resolver { host, environment, .. } = self.resolver;
        if environment.get("PI_OFFLINE").is_some_and(|value| value == "1") {
            return Err(RuntimeUnavailable.because("PI_OFFLINE=1 rules out acquisition."));
        }
        let node = self.node().await?;
        self.controls.stop_the_clock();
        npm::acquire(&node, host, environment, &self.controls.cancel).await
    }

    async fn probe(&self, candidate: Candidate) -> Result<Route, Error> {
        probe(candidate, self.resolver, self.controls).await
    }

    async fn node(&mut self) -> Result<PathBuf, Error> {
        let node = match self.node.take() {
            Some(node) => node,
            None => self.find_node().await,
        };
        self.node.insert(node).clone()
    }

    async fn find_node(&self) -> Result<PathBuf, Error> {
        let none = RuntimeUnavailable.because("No working Node was found to run the launcher.");
        match &self.resolver.host.node {
            Place::At(node) => dunce::canonicalize(node).map_err(|_| none),
            Place::Nowhere => Err(none),
            Place::Search => {
                self.controls.restart_the_clock();
                let environment = &self.resolver.child_environment;
                let bounds = Bounds::within(npm::TIMEOUT);
                let node = process_boundary::real_node(environment, bounds, &self.controls.cancel);
                node.await.map_err(|error| match error {
                    NodeError::Stopped(stop @ Stop::Cancelled) => stop.into(),
                    NodeError::Spawn(error) if error.is_host_fault() => error.into(),
                    _ => none,
                })
            }
        }
    }
}

/// An override never falls back, and nor does a failure that says nothing about the candidate.
fn ends_the_search(source: Source, error: &Error) -> bool {
    use ErrorCode::{ExecutableUnavailable, ManagedContractInvalid, MissingExecutable};
    match error.code() {
        RuntimeUnavailable => false,
        MissingExecutable | ExecutableUnavailable | ManagedContractInvalid => {
            source == Source::Explicit
        }
        _ => true,
    }
}
