use std::{
    iter,
    num::NonZero,
    sync::{Mutex, mpsc},
    thread,
};

use anyhow::{Context, Result, bail, ensure};
use career_cases::{Body, Case};
use fake_career::Action;

use super::{Session, Worker};
use crate::{
    model::{CaseResult, Check, Status},
    os,
};

/// After this many driver faults and no pass, the driver is broken and the rest would only repeat it.
const HOPELESS: usize = 12;

/// What a worker has open at the most, and what the rest of a run has.
const FILES_A_JOB: u64 = 20;

/// Cases spend most of their time waiting for processes and timers, so there are several a core.
pub(crate) fn default_jobs() -> usize {
    let room = (os::most_open_files() / FILES_A_JOB).saturating_sub(1).clamp(1, 32);
    (thread::available_parallelism().map_or(1, NonZero::get) * 8).min(room as usize)
}

/// Runs `cases` on `jobs` workers. Each result goes to `on_result` as it comes, on this thread.
///
/// Returns the worst result of each case, in the order of their ids.
pub(crate) fn run_all(
    session: &Session,
    cases: &[&Case],
    jobs: usize,
    mut on_result: impl FnMut(&CaseResult),
) -> Result<Vec<CaseResult>> {
    let queue = Mutex::new(spread_waits(cases).into_iter());
    let next = || queue.lock().ok()?.next();
    let mut results = Vec::with_capacity(cases.len());
    thread::scope(|scope| {
        let stop_the_rest = session.interrupted.clone().drop_guard();
        let (sender, finished) = mpsc::channel();
        for _ in 0..jobs.min(cases.len()) {
            let sender = sender.clone();
            let work = move || match Worker::new(session) {
                Ok(worker) => iter::from_fn(next)
                    .try_for_each(|case| sender.send(Ok(worker.run(case, session)?)).ok()),
                Err(error) => sender.send(Err(error)).ok(),
            };
            thread::Builder::new().spawn_scoped(scope, work).context("cannot start a worker")?;
        }
        drop(sender);
        let (mut passed, mut faults) = (false, 0);
        for result in finished {
            let result = result?;
            passed |= result.status == Status::Passed;
            if let Some(fault) =
                result.findings.iter().find(|it| matches!(it.check, Check::Driver | Check::Hang))
            {
                faults += 1;
                if !passed && faults == HOPELESS {
                    bail!(
                        "the driver failed in each of its first {HOPELESS} cases; in {}: {}",
                        result.id,
                        fault.seen
                    );
                }
            }
            on_result(&result);
            results.push(result);
        }
        stop_the_rest.disarm();
        Ok(())
    })?;
    ensure!(
        results.len() == cases.len(),
        "interrupted after {} of {} cases",
        results.len(),
        cases.len()
    );

    results.sort_by(|a, b| a.id.cmp(&b.id).then(b.severity().cmp(&a.severity())));
    results.dedup_by(|later, worst| later.id == worst.id);
    Ok(results)
}

/// Spreads the cases that wait on a timer over the first half of the run, among ones that keep the
/// cores busy meanwhile.
fn spread_waits<'c>(cases: &[&'c Case]) -> Vec<&'c Case> {
    let (waiting, busy): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|case| waits(case));
    let stride = busy.len() / 2 / waiting.len().max(1);
    let waiting = waiting.into_iter().enumerate().map(|(index, case)| (index * stride, case));
    let mut order: Vec<_> = waiting.chain(busy.into_iter().enumerate()).collect();
    order.sort_by_key(|(place, _)| *place);
    order.into_iter().map(|(_, case)| case).collect()
}

fn waits(case: &Case) -> bool {
    let Body::Adapter(body) = &case.body else { return case.slow };
    let mut actions = body.fakes().flat_map(|(_, faults)| faults.0.values().flatten());
    case.slow
        || body.call.timeout_ms.is_some()
        || body.expect.at_least_ms.is_some()
        || actions.any(|action| matches!(action, Action::Spawn(_) | Action::IgnoreSigterm))
}
