use std::{ops::Deref, time::Duration};

use futures_util::future::join_all;
use tokio::sync::Semaphore;

use super::{Evidence, Resolver, route::Candidate, shared::SearchControls};
use crate::{
    CancellationToken, Error, ErrorCode, Mode, Operation, Output,
    check::{self, OutputLimits},
    config::{self, Config},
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
    controls: &SearchControls,
    evidence: &mut Evidence,
) -> Result<Route, Error> {
    let Config { release, slots, .. } = &*resolver.config;
    evidence.path = Some(candidate.location().to_owned());
    // Waiting behind other calls is not the candidate's fault, so it does not count as its time.
    controls.pause_timeouts();
    let first = config::slot(slots, &controls.cancel).await?;
    let spare: Vec<_> =
        release.probed_bundles.iter().skip(1).map_while(|_| slots.try_acquire().ok()).collect();
    controls.restart_timeouts();

    let slots = Semaphore::new(first.num_permits() + spare.len());
    let probe =
        Probe { candidate: &candidate, resolver, slots, cancel: controls.cancel.child_token() };
    let catalog = probe.ask(Operation::CoreOperations, None, evidence).await?;
    check::catalog(catalog.as_str(), release)
        .inspect_err(|_| evidence.note_version(catalog.as_str()))?;

    // The first failure cancels the others, and each is waited for so that none outlives the call.
    let bundles =
        release.schemas.iter().filter(|schema| release.probed_bundles.contains(&schema.id));
    let verdicts = join_all(bundles.map(|schema| async {
        let unused = &mut Evidence::default();
        let output = probe.ask(Operation::SchemaBundle, Some(&schema.id), unused).await;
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
    /// The probe's share of the cap on children.
    slots: Semaphore,
    cancel: CancellationToken,
}

impl Probe<'_> {
    async fn ask(
        &self,
        operation: Operation,
        schema_id: Option<&str>,
        evidence: &mut Evidence,
    ) -> Result<Output, Error> {
        let Resolver { config, child_environment, .. } = self.resolver;
        let descriptor = request::descriptor(&operation, &config.release)?;
        let limits = OutputLimits::new(descriptor, Mode::Managed);
        let _slot = config::slot(&self.slots, &self.cancel).await?;
        let child =
            self.candidate.spawn(&request::arguments(descriptor, schema_id), child_environment)?;
        let outcome = child.run(&[], limits.bounds(Duration::MAX), &self.cancel).await;
        evidence.note_stderr(&outcome.stderr);
        check::result(outcome, limits, &config.release).map_err(|error| match error.code() {
            ErrorCode::Cancelled => error,
            _ => ErrorCode::ManagedContractInvalid.because(evidence.explanation()),
        })
    }
}
