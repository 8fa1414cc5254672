use std::{ops::Deref, time::Duration};

use futures_util::future::join_all;
use tokio::sync::Semaphore;

use super::{Resolver, flight::Controls, route::Candidate};
use crate::{
    CancellationToken, Error, ErrorCode, Mode, Operation, Output,
    check::{self, Limits},
    host::{self, Host},
    request,
};

/// A candidate that has passed the probe, and so may be given a document.
pub(crate) struct Route(Candidate);

impl Deref for Route {
    type Target = Candidate;

    fn deref(&self) -> &Candidate {
        &self.0
    }
}

/// Asks `candidate` for its catalog and then its bundles.
///
/// There is no deadline here: each caller that waits for the search keeps its own.
pub(super) async fn probe(
    candidate: Candidate,
    resolver: &Resolver,
    controls: &Controls,
) -> Result<Route, Error> {
    let Host { release, slots, .. } = &*resolver.host;
    // Waiting behind other calls is no fault of the candidate's, so it all comes before the clock.
    controls.stop_the_clock();
    let first = host::slot(slots, &controls.cancel).await?;
    let spare: Vec<_> =
        release.probed_bundles.iter().skip(1).map_while(|_| slots.try_acquire().ok()).collect();
    controls.restart_the_clock();

    let slots = Semaphore::new(first.num_permits() + spare.len());
    let probe =
        Probe { candidate: &candidate, resolver, slots, cancel: controls.cancel.child_token() };
    check::catalog(probe.ask(Operation::CoreOperations, None).await?.as_str(), release)?;

    // The first failure cancels the others, and each is waited for so that none outlives the call.
    let bundles =
        release.schemas.iter().filter(|schema| release.probed_bundles.contains(&schema.id));
    let verdicts = join_all(bundles.map(|schema| async {
        let output = probe.ask(Operation::SchemaBundle, Some(&schema.id)).await;
        output
            .and_then(|output| check::bundle(output.as_str(), &schema.file_name))
            .inspect_err(|_| probe.cancel.cancel())
    }))
    .await;
    let failures = verdicts.into_iter().filter_map(Result::err);
    let cause = failures.min_by_key(|error| error.code() == ErrorCode::Cancelled);
    cause.map_or(Ok(Route(candidate)), Err)
}

struct Probe<'a> {
    candidate: &'a Candidate,
    resolver: &'a Resolver,
    /// Its share of the host's.
    slots: Semaphore,
    cancel: CancellationToken,
}

impl Probe<'_> {
    async fn ask(&self, operation: Operation, schema_id: Option<&str>) -> Result<Output, Error> {
        let Resolver { host, child_environment, .. } = self.resolver;
        let descriptor = request::descriptor(&operation, &host.release)?;
        let limits = Limits::new(descriptor, Mode::Managed);
        let _slot = host::slot(&self.slots, &self.cancel).await?;
        let child =
            self.candidate.spawn(&request::arguments(descriptor, schema_id), child_environment)?;
        let outcome = child.run(&[], limits.bounds(Duration::MAX), &self.cancel).await;
        check::result(outcome, limits, &host.release).map_err(|error| match error.code() {
            ErrorCode::Cancelled => error,
            _ => ErrorCode::ManagedContractInvalid.because(
                "The executable failed when asked to describe itself. Run its `operations` command by hand to see why.",
            ),
        })
    }
}
