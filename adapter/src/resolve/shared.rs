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
/// No task is spawned: whoever waits drives it. It runs for as long as anyone is waiting, and the
/// last to give up ends it.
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
    clock: watch::Sender<bool>,
}

impl SearchControls {
    /// For a search that nobody else waits for.
    pub(super) fn cancelled_by(cancel: CancellationToken) -> Self {
        Self { cancel, ..Self::default() }
    }

    /// Gives the next step a whole timeout of its own.
    pub(super) fn restart_timeouts(&self) {
        self.clock.send_replace(true);
    }

    /// Frees the next step from the callers' timeouts.
    pub(super) fn pause_timeouts(&self) {
        self.clock.send_replace(false);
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

    /// Its children's pipes belong to one runtime, which may stop while another is still waiting.
    pub(super) fn can_be_joined(&self) -> bool {
        self.search.peek().is_none() && self.runtime == Handle::current().id()
    }

    pub(super) async fn wait(self: Arc<Self>, wait: &WaitLimits) -> Diagnosis {
        let mut clock = self.controls.clock.subscribe();
        let code = loop {
            let timed = *clock.borrow_and_update();
            tokio::select! {
                biased;
                () = wait.cancel.cancelled() => break ErrorCode::Cancelled,
                diagnosis = self.search.clone() => return diagnosis,
                _ = clock.changed() => {}
                () = sleep(wait.timeout), if timed => break ErrorCode::Timeout,
            }
        };
        let (mut misses, mut evidence) = Default::default();
        if let Some(Self { search, controls, .. }) = Arc::into_inner(self) {
            controls.cancel.cancel();
            Diagnosis { misses, evidence, .. } = search.await;
            // The search knows only that it was cancelled, not that we ran out of time.
            let cut_short =
                misses.iter_mut().filter(|(_, error)| error.code() == ErrorCode::Cancelled);
            cut_short.for_each(|(_, error)| *error = code.into());
        }
        Diagnosis { misses, evidence, outcome: Err(code.into()) }
    }
}
