use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use process_boundary::Child;

use super::{
    CoreSource, Diagnosis, OVERRIDE_VARIABLE, Route,
    search::Search,
    shared::{SearchControls, SharedSearch},
};
use crate::{
    CancellationToken, Environment, Error, ErrorCode, config::Config, request::WaitLimits,
};

/// Finds and remembers the route for one configuration in one environment.
pub(crate) struct Resolver {
    pub(crate) config: Arc<Config>,
    pub(super) environment: Environment,
    pub(super) child_environment: Environment,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    route: Option<Arc<Route>>,
    search: Weak<SharedSearch>,
}

/// Why a route started no child. No document has been sent.
pub(crate) struct NotStarted {
    pub(crate) error: Error,
    /// Whether another search could give a different answer.
    pub(crate) worth_retrying: bool,
}

impl Resolver {
    pub(crate) fn new(config: Arc<Config>, environment: Environment) -> Self {
        let child_environment = config.child_environment(&environment);
        Self { config, environment, child_environment, state: Mutex::default() }
    }

    pub(crate) fn with_environment(&self, environment: Environment) -> Self {
        let same = |name| self.environment.get(name) == environment.get(name);
        let route = self.state().route.clone().filter(|_| same(OVERRIDE_VARIABLE) && same("PATH"));
        let moved = Self::new(self.config.clone(), environment);
        moved.state().route = route;
        moved
    }

    /// The remembered route, or else the result of a search that is shared with other callers.
    pub(crate) async fn route(self: &Arc<Self>, wait: &WaitLimits) -> Result<Arc<Route>, Error> {
        if wait.cancel.is_cancelled() {
            return Err(ErrorCode::Cancelled.into());
        }
        let search = {
            let mut state = self.state();
            if let Some(route) = &state.route {
                return Ok(route.clone());
            }
            let joined = state.search.upgrade().filter(|search| search.can_be_joined());
            let search = joined.unwrap_or_else(|| self.start_search());
            state.search = Arc::downgrade(&search);
            search
        };
        search.wait(wait).await.outcome
    }

    pub(crate) async fn diagnose(self: &Arc<Self>, wait: &WaitLimits) -> Diagnosis {
        self.start_search().wait(wait).await
    }

    pub(crate) async fn acquire(&self, cancel: CancellationToken) -> Result<PathBuf, Error> {
        let controls = SearchControls::cancelled_by(cancel);
        Ok(Search::new(self, &controls).acquire().await?.package)
    }

    /// Whether `route` is still what was probed. If not, it is forgotten.
    pub(crate) fn is_current(&self, route: &Arc<Route>) -> bool {
        if !route.is_unchanged() {
            self.forget(route);
            return false;
        }
        self.state().route.as_ref().is_some_and(|ours| ours.location() == route.location())
    }

    /// Starts a child that is known to run the files that were probed.
    pub(crate) fn spawn(
        &self,
        route: &Arc<Route>,
        arguments: &[&str],
    ) -> Result<Child, NotStarted> {
        // The check before the spawn keeps a replaced file from running. The check after it catches
        // a replacement in between, while the child still has no document.
        let spawned = route.is_unchanged().then(|| route.spawn(arguments, &self.child_environment));
        let (error, worth_retrying) = match spawned.filter(|_| route.is_unchanged()) {
            Some(Ok(child)) => return Ok(child),
            Some(Err(error)) if error.is_host_fault() => (error.into(), false),
            Some(Err(error)) => {
                self.forget(route);
                (error.into(), route.source != CoreSource::Explicit)
            }
            None => {
                self.forget(route);
                let changing =
                    "The Career Core executable keeps changing. Call again once it is installed.";
                (ErrorCode::ExecutableUnavailable.because(changing), true)
            }
        };
        Err(NotStarted { error, worth_retrying })
    }

    fn start_search(self: &Arc<Self>) -> Arc<SharedSearch> {
        let resolver = self.clone();
        SharedSearch::new(|controls| async move {
            let diagnosis = Search::new(&resolver, &controls).run().await;
            if let Ok(route) = &diagnosis.outcome {
                // Both are set at once, so that a caller who finds this route stale cannot
                // join this search.
                *resolver.state() = State { route: Some(route.clone()), search: Weak::new() };
            }
            diagnosis
        })
    }

    /// Another caller may already have replaced `route`, and then the new route stays.
    fn forget(&self, route: &Arc<Route>) {
        self.state().route.take_if(|ours| Arc::ptr_eq(ours, route));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
