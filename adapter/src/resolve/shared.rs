use std::sync::Arc;

use futures_util::future::{BoxFuture, FutureExt, Shared};
use process_boundary::time::sleep;
use tokio::{
    runtime::{self, Handle},
    sync::watch,
};

use super::Diagnosis;
use crate::{CancellationToken, ErrorCode, request::WaitLimits};

/// One search that any number of callers wait for, each with its own deadline.
///
/// No task is spawned: the waiting callers poll it. It runs for as long as anyone is waiting, and the
/// last caller to give up cancels it.
pub(super) struct SharedSearch {
    search: Shared<BoxFuture<'static, Diagnosis>>,
    controls: SearchControls,
    runtime: runtime::Id,
}

/// What a search shares with those who wait for it.
#[derive(Clone, Default)]
pub(super) struct SearchControls {
    pub(super) cancel: CancellationToken,
    /// Whether the callers' timeouts apply. Every change starts them afresh.
    timeouts: watch::Sender<bool>,
}

impl SearchControls {
    /// The controls of a search that nobody else waits for.
    pub(super) fn cancelled_by(cancel: CancellationToken) -> Self {
        Self { cancel, ..Self::default() }
    }

    /// Gives the next step a whole timeout of its own.
    pub(super) fn restart_timeouts(&self) {
        self.timeouts.send_replace(true);
    }

    /// Exempts the next step from the callers' timeouts.
    pub(super) fn pause_timeouts(&self) {
        self.timeouts.send_replace(false);
    }
}

impl SharedSearch {
    pub(super) fn new<F>(search: impl FnOnce(SearchControls) -> F) -> Arc<Self>
    where
        F: Future<Output = Diagnosis> + Send + 'static,
    {
        let controls = SearchControls::default();
        let search = search(controls.clone()).boxed().shared();
        Arc::new(Self { search, controls, runtime: Handle::current().id() })
    }

    /// Only callers on the same runtime may join, because the children's pipes stop working when
    /// that runtime does.
    pub(super) fn can_be_joined(&self) -> bool {
        self.search.peek().is_none() && self.runtime == Handle::current().id()
    }

    pub(super) async fn wait(self: Arc<Self>, wait: &WaitLimits) -> Diagnosis {
        let mut timeouts = self.controls.timeouts.subscribe();
        let code = loop {
            let timed = *timeouts.borrow_and_update();
            tokio::select! {
                biased;
                () = wait.cancel.cancelled() => break ErrorCode::Cancelled,
                diagnosis = self.search.clone() => return diagnosis,
                _ = timeouts.changed() => {}
                () = sleep(wait.timeout), if timed => break ErrorCode::Timeout,
            }
        };
        let (mut misses, mut evidence) = Default::default();
        if let Some(Self { search, controls, .. }) = Arc::into_inner(self) {
            controls.cancel.cancel();
            Diagnosis { misses, evidence, .. } = search.await;
            // The search knows only that it was cancelled, not that we ran out of time.
            let cancelled =
                misses.iter_mut().filter(|(_, error)| error.code() == ErrorCode::Cancelled);
            cancelled.for_each(|(_, error)| *error = code.into());
        }
        Diagnosis { misses, evidence, outcome: Err(code.into()) }
    }
}
