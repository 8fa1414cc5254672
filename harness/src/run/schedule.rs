//! [`Schedule`]: shares the cases among workers, and collects their results.

use std::{
    collections::BTreeSet,
    iter,
    sync::{Mutex, mpsc},
    thread,
};

use anyhow::{Context, Result, ensure};
use career_cases::{Body, Case, adapter::Step};
use fake_career::Action;

use super::{RunContext, Worker};
use crate::model::{CaseResult, Check, Status};

/// A run ends once its driver has crashed or hung in this many cases and passed none.
const MAX_DRIVER_FAULTS: usize = 12;

/// How the selected cases are run.
pub(crate) struct Schedule {
    /// Whether to stop at the first failure that counts.
    pub(crate) fail_fast: bool,
}

/// The results of a run.
pub(crate) struct Finished {
    /// The worst result of each case, in the order of their ids.
    pub(crate) results: Vec<CaseResult>,
    /// Whether `fail_fast` left some cases without a result.
    pub(crate) stopped_early: bool,
}

impl Schedule {
    /// Runs `cases`. Each result goes to `on_result` as it comes, on this thread.
    pub(crate) fn run(
        &self,
        context: &RunContext,
        cases: &[&Case],
        mut on_result: impl FnMut(&CaseResult) -> Result<()>,
    ) -> Result<Finished> {
        let queue = Mutex::new(spread_waits(cases).into_iter());
        let next = || queue.lock().ok()?.next();
        let mut results = Vec::with_capacity(cases.len());
        let stopped_early = thread::scope(|scope| {
            // Leaving this scope early cancels the cases that are running.
            let stop_workers = context.interrupted.clone().drop_guard();
            let (sender, finished) = mpsc::channel();
            for _ in 0..context.pace.jobs.min(cases.len()) {
                let sender = sender.clone();
                let work = move || match Worker::new(context) {
                    Ok(worker) => iter::from_fn(next)
                        .try_for_each(|case| sender.send(Ok(worker.run(case, context)?)).ok()),
                    Err(error) => sender.send(Err(error)).ok(),
                };
                thread::Builder::new()
                    .spawn_scoped(scope, work)
                    .context("cannot start a worker")?;
            }
            drop(sender);
            let mut driver = DriverHealth::default();
            for result in finished {
                let result = result?;
                driver.record(&result)?;
                on_result(&result)?;
                let stops = self.fail_fast && result.fails_the_run(context.options.strict);
                results.push(result);
                if stops && results.len() < cases.len() {
                    return Ok(true);
                }
            }
            stop_workers.disarm();
            let (done, all) = (results.len(), cases.len());
            ensure!(done == all, "interrupted after {done} of {all} cases");
            Ok(false)
        })?;
        results.sort_by(|a, b| a.id.cmp(&b.id).then(b.severity().cmp(&a.severity())));
        results.dedup_by(|later, worst| later.id == worst.id);
        Ok(Finished { results, stopped_early })
    }
}

/// Notices a driver that is so broken that the rest of the run would only say so again.
#[derive(Default)]
struct DriverHealth {
    has_passed: bool,
    /// The cases in which it crashed or hung. Repeats and known failures do not add to them.
    failed_in: BTreeSet<String>,
}

impl DriverHealth {
    fn record(&mut self, result: &CaseResult) -> Result<()> {
        self.has_passed |= result.status == Status::Passed;
        let fault =
            result.findings.iter().find(|it| matches!(it.check, Check::Driver | Check::Hang));
        if let Some(fault) = fault.filter(|_| result.status == Status::Failed && !self.has_passed) {
            self.failed_in.insert(result.id.clone());
            ensure!(
                self.failed_in.len() < MAX_DRIVER_FAULTS,
                "the driver failed in each of its first {MAX_DRIVER_FAULTS} cases; in {}: {}",
                result.id,
                fault.seen
            );
        }
        Ok(())
    }
}

/// Spreads the cases that wait on a timer over the first half of the run, among ones that keep the
/// cores busy meanwhile.
fn spread_waits<'c>(cases: &[&'c Case]) -> Vec<&'c Case> {
    let (waiting, busy): (Vec<&Case>, Vec<&Case>) =
        cases.iter().partition(|case| waits_on_timer(case));
    let stride = busy.len() / 2 / waiting.len().max(1);
    let waiting = waiting.into_iter().enumerate().map(|(index, case)| (index * stride, case));
    let mut order: Vec<_> = waiting.chain(busy.into_iter().enumerate()).collect();
    order.sort_by_key(|(place, _)| *place);
    order.into_iter().map(|(_, case)| case).collect()
}

fn waits_on_timer(case: &Case) -> bool {
    let Body::Adapter(body) = &case.body else {
        return case.slow || matches!(case.body, Body::Sequences(_));
    };
    case.slow
        || body.call.timeout_ms.is_some()
        || body.expect.at_least_ms.is_some()
        || body.steps().any(|step| matches!(step, Step::Settle | Step::Repeat { .. }))
        || body.actions().any(|action| matches!(action, Action::Spawn(_) | Action::IgnoreSigterm))
}
