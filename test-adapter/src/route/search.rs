//! [`Search`] is one resolution, which any number of calls can wait for.

use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use super::sources::Sources;
use super::{Host, Route, Source};
use crate::bug::Bug;
use crate::cancel::{Cancel, POLL_INTERVAL};
use crate::environment::Environment;
use crate::error::{Code, Result};

pub(super) struct Search {
    /// Set when no call waits any more.
    pub(super) cancel: Cancel,
    state: Mutex<State>,
    ended: Condvar,
}

struct State {
    stage: Stage,
    waiting_calls: usize,
}

enum Stage {
    Probing { since: Instant },
    Acquiring,
    Ended(Result<Arc<Route>>),
}

impl Search {
    /// Starts a search on its own thread. The caller has joined it, and must [`Self::wait`].
    pub(super) fn start(host: Arc<Host>, env: Environment, after: Option<Source>) -> Arc<Self> {
        let state = State { stage: Stage::Probing { since: Instant::now() }, waiting_calls: 1 };
        let search = Arc::new(Self {
            cancel: Cancel::default(),
            state: state.into(),
            ended: Condvar::new(),
        });
        let shared = Arc::clone(&search);
        thread::spawn(move || {
            let found = Sources { host: &host, env: &env, search: &shared, after }.find();
            shared.end(found.map(Arc::new));
        });
        search
    }

    /// Joins the search if it can still give a good route. The caller must then [`Self::wait`].
    pub(super) fn join(&self) -> bool {
        let mut state = self.state();
        let is_useful = match &state.stage {
            Stage::Ended(Ok(route)) => route.is_unchanged(),
            Stage::Ended(Err(error)) if Bug::FailedAcquisitionCached.is_on() => {
                error.code == Code::RuntimeAcquisitionFailed
            }
            Stage::Ended(Err(_)) if Bug::AbandonedSearchCached.is_on() => self.cancel.is_set(),
            Stage::Ended(Err(_)) => false,
            Stage::Probing { .. } | Stage::Acquiring => !self.cancel.is_set(),
        };
        state.waiting_calls += usize::from(is_useful);
        is_useful
    }

    /// Waits for the route. `timeout` bounds each route's probe, and not the acquisition.
    pub(super) fn wait(&self, timeout: Duration, cancel: &Cancel) -> Result<Arc<Route>> {
        let joined = Instant::now();
        let mut state = self.state();
        let reason = loop {
            match &state.stage {
                _ if cancel.is_set() => break Code::Cancelled,
                Stage::Ended(_)
                    if self.cancel.is_set() && Bug::FirstTimeoutEndsSharedProbe.is_on() =>
                {
                    break Code::Timeout;
                }
                Stage::Ended(found) => return found.clone(),
                Stage::Probing { since } if joined.max(*since).elapsed() >= timeout => {
                    break Code::Timeout;
                }
                Stage::Acquiring
                    if Bug::CallTimeoutBoundsNpm.is_on() && joined.elapsed() >= timeout =>
                {
                    break Code::Timeout;
                }
                _ => state = self.ended.wait_timeout(state, POLL_INTERVAL).unwrap().0,
            }
        };
        if Bug::FirstTimeoutEndsSharedProbe.is_on() && reason == Code::Timeout {
            self.cancel.set();
        }
        self.leave(state);
        Err(reason.into())
    }

    /// The last call to leave ends the search, and waits until its children are gone.
    fn leave(&self, mut state: MutexGuard<'_, State>) {
        state.waiting_calls -= 1;
        if state.waiting_calls == 0 {
            self.cancel.set();
            drop(self.ended.wait_while(state, |state| !matches!(state.stage, Stage::Ended(_))));
        }
    }

    pub(super) fn begin_probe(&self) {
        self.state().stage = Stage::Probing { since: Instant::now() };
    }

    pub(super) fn begin_acquisition(&self) {
        self.state().stage = Stage::Acquiring;
    }

    fn end(&self, found: Result<Arc<Route>>) {
        self.state().stage = Stage::Ended(found);
        self.ended.notify_all();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}
