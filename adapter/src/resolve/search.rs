use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use process_boundary::{Bounds, NodeError, Stop};

use super::{
    Evidence, OVERRIDE_VARIABLE, Resolver, Route,
    launcher::Launcher,
    probe::probe,
    route::{Candidate, CoreSource},
    shared::SearchControls,
};
use crate::{
    Error,
    ErrorCode::{self, RuntimeAcquisitionFailed, RuntimeUnavailable},
    config::Location,
    npm::{self, Acquired},
};

const MAX_OVERRIDE_BYTES: usize = 4_096;

/// What one search for Core tried, and what it chose.
#[derive(Clone)]
pub struct Diagnosis {
    pub(super) misses: Vec<(CoreSource, Error)>,
    pub(super) evidence: BTreeMap<CoreSource, Evidence>,
    pub(super) outcome: Result<Arc<Route>, Error>,
}

impl Diagnosis {
    /// Each source that gave no Core, in order, with the reason.
    pub fn misses(&self) -> &[(CoreSource, Error)] {
        &self.misses
    }

    /// What was seen of `source`, if the search got that far.
    pub fn evidence(&self, source: CoreSource) -> Option<&Evidence> {
        self.evidence.get(&source)
    }

    /// The chosen source with its executable or launcher script, or the error that a call gets.
    pub fn chosen(&self) -> Result<(CoreSource, &Path), &Error> {
        self.outcome.as_ref().map(|route| (route.source, route.location()))
    }
}

pub(super) struct Search<'a> {
    resolver: &'a Resolver,
    controls: &'a SearchControls,
    /// Node is looked for at most once.
    node: Option<Result<PathBuf, Error>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(resolver: &'a Resolver, controls: &'a SearchControls) -> Self {
        Self { resolver, controls, node: None }
    }

    /// Tries each source in turn, until one passes the probe.
    pub(super) async fn run(mut self) -> Diagnosis {
        let (mut misses, mut evidence) = (Vec::new(), BTreeMap::new());
        for source in CoreSource::ALL {
            match self.attempt(source, evidence.entry(source).or_default()).await {
                Ok(route) => return Diagnosis { misses, evidence, outcome: Ok(Arc::new(route)) },
                Err(error) => {
                    misses.push((source, error.clone()));
                    if ends_the_search(source, &error) {
                        return Diagnosis { misses, evidence, outcome: Err(error) };
                    }
                }
            }
        }
        // A launcher that gave its reason is the nearest thing to a Core that was found.
        let refusal = evidence.values().rfind(|seen| seen.launcher_code().is_some());
        let error = refusal.map_or(RuntimeUnavailable.into(), |seen| {
            RuntimeUnavailable.because(seen.explanation())
        });
        Diagnosis { misses, evidence, outcome: Err(error) }
    }

    async fn attempt(
        &mut self,
        source: CoreSource,
        evidence: &mut Evidence,
    ) -> Result<Route, Error> {
        let Resolver { config, environment, .. } = self.resolver;
        let candidate = match source {
            CoreSource::Explicit => Candidate::executable(source, self.explicit_path()?),
            CoreSource::Path => {
                let found = environment.find_program(&config.release.launcher.executable);
                let none = RuntimeUnavailable.because("PATH holds no executable `career`.");
                Candidate::executable(source, found.ok_or(none)?)
            }
            CoreSource::PackageLocal => {
                let launcher =
                    Launcher::package_local(&config.package_root, &config.release, evidence)?;
                launcher.run_by(self.node().await?, source)
            }
            CoreSource::Acquired => return self.try_acquired_package(evidence).await,
        };
        probe(candidate, self.resolver, self.controls, evidence).await
    }

    fn explicit_path(&self) -> Result<PathBuf, Error> {
        let Resolver { config, environment, .. } = self.resolver;
        let path =
            config.executable.as_deref().or(environment.get(OVERRIDE_VARIABLE).map(Path::new));
        let path = path.ok_or(RuntimeUnavailable.because("CAREER_CLI_PATH is not set."))?;
        let valid = path.is_absolute() && path.as_os_str().len() <= MAX_OVERRIDE_BYTES;
        valid.then(|| path.to_owned()).ok_or(ErrorCode::InvalidExecutableOverride.into())
    }

    /// An install that fails is discarded. If it came from the cache, one fresh install is tried.
    async fn try_acquired_package(&mut self, evidence: &mut Evidence) -> Result<Route, Error> {
        let mut may_retry = true;
        loop {
            let (acquired, node) = (self.acquire().await?, self.node().await?);
            let release = &self.resolver.config.release;
            let route = match Launcher::inspect(&acquired.package, release, evidence) {
                Ok(launcher) => {
                    let candidate = launcher.run_by(node, CoreSource::Acquired);
                    probe(candidate, self.resolver, self.controls, evidence).await
                }
                Err(message) => Err(RuntimeAcquisitionFailed.because(message)),
            };
            let code = route.as_ref().err().map(Error::code);
            if !matches!(code, Some(RuntimeAcquisitionFailed | ErrorCode::ManagedContractInvalid)) {
                return route;
            }
            acquired.discard();
            if !(acquired.was_cached && may_retry) {
                return route;
            }
            (may_retry, *evidence) = (false, Evidence::default());
        }
    }

    pub(super) async fn acquire(&mut self) -> Result<Acquired, Error> {
        let Resolver { config, environment, .. } = self.resolver;
        if environment.get("PI_OFFLINE").is_some_and(|value| value == "1") {
            return Err(RuntimeUnavailable.because("PI_OFFLINE=1 rules out acquisition."));
        }
        let node = self.node().await?;
        self.controls.pause_timeouts();
        npm::acquire(&node, config, environment, &self.controls.cancel).await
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
        match &self.resolver.config.node {
            Location::At(node) => dunce::canonicalize(node).map_err(|_| none),
            Location::Nowhere => Err(none),
            Location::Search => {
                self.controls.restart_timeouts();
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
fn ends_the_search(source: CoreSource, error: &Error) -> bool {
    use ErrorCode::{ExecutableUnavailable, ManagedContractInvalid, MissingExecutable};
    match error.code() {
        RuntimeUnavailable => false,
        MissingExecutable | ExecutableUnavailable | ManagedContractInvalid => {
            source == CoreSource::Explicit
        }
        _ => true,
    }
}
