use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use process_boundary::Child;

use super::{
    Diagnosis, OVERRIDE_VARIABLE, Route, Source,
    flight::{Controls, Flight},
    search::Search,
};
use crate::{CancellationToken, Environment, Error, ErrorCode, host::Host, request::Patience};

/// The route of one host in one environment.
pub(crate) struct Resolver {
    pub(crate) host: Arc<Host>,
    pub(super) environment: Environment,
    pub(super) child_environment: Environment,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    route: Option<Arc<Route>>,
    flight: Weak<Flight>,
}

/// Why a route started no child. No document has been sent.
pub(crate) struct NotStarted {
    pub(crate) error: Error,
    /// Whether another search could give a different answer.
    pub(crate) worth_retrying: bool,
}

impl Resolver {
    pub(crate) fn new(host: Arc<Host>, environment: Environment) -> Self {
        let child_environment = host.child_environment(&environment);
        Self { host, environment, child_environment, state: Mutex::default() }
    }

    pub(crate) fn moved_to(&self, environment: Environment) -> Self {
        let same = |name| self.environment.get(name) == environment.get(name);
        let route = self.state().route.clone().filter(|_| same(OVERRIDE_VARIABLE) && same("PATH"));
        let moved = Self::new(self.host.clone(), environment);
        moved.state().route = route;
        moved
    }

    /// The remembered route, or else the result of a search that is shared with other callers.
    pub(crate) async fn route(self: &Arc<Self>, patience: &Patience) -> Result<Arc<Route>, Error> {
        if patience.cancel.is_cancelled() {
            return Err(ErrorCode::Cancelled.into());
        }
        let flight = {
            let mut state = self.state();
            if let Some(route) = &state.route {
                return Ok(route.clone());
            }
            let joined = state.flight.upgrade().filter(|flight| flight.can_be_joined());
            let flight = joined.unwrap_or_else(|| self.take_off());
            state.flight = Arc::downgrade(&flight);
            flight
        };
        flight.wait(patience).await.outcome
    }

    pub(crate) async fn diagnose(self: &Arc<Self>, patience: &Patience) -> Diagnosis {
        self.take_off().wait(patience).await
    }

    pub(crate) async fn acquire(&self, cancel: CancellationToken) -> Result<PathBuf, Error> {
        let controls = Controls::cancelled_by(cancel);
        Ok(Search::new(self, &controls).acquire().await?.package)
    }

    /// Whether `route` is still what was probed. If not, it is forgotten.
    pub(crate) fn vouches_for(&self, route: &Arc<Route>) -> bool {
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
        // Looking before keeps a replacement from running at all. Looking after closes the gap in
        // between, since the child has no document yet.
        let spawned = route.is_unchanged().then(|| route.spawn(arguments, &self.child_environment));
        let (error, worth_retrying) = match spawned.filter(|_| route.is_unchanged()) {
            Some(Ok(child)) => return Ok(child),
            Some(Err(error)) if error.is_host_fault() => (error.into(), false),
            Some(Err(error)) => {
                self.forget(route);
                (error.into(), route.source != Source::Explicit)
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

    fn take_off(self: &Arc<Self>) -> Arc<Flight> {
        let resolver = self.clone();
        Flight::new(|controls| async move {
            let diagnosis = Search::new(&resolver, &controls).run().await;
            if let Ok(route) = &diagnosis.outcome {
                // In one step, so that whoever finds this route stale cannot join this flight.
                *resolver.state() = State { route: Some(route.clone()), flight: Weak::new() };
            }
            diagnosis
        })
    }

    /// Another caller may already have replaced `route`, and then its successor stays.
    fn forget(&self, route: &Arc<Route>) {
        self.state().route.take_if(|ours| Arc::ptr_eq(ours, route));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
