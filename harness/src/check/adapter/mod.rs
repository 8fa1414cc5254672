//! Running one adapter case.
//!
//! ```text
//! case --> stage (files on disk) --> plan (a list of instructions) --> runner --> observation --> judge
//!                                      +--> directions, for `career-conformance stage`
//! ```
//!
//! Only the stage and the runner touch the disk or a process. The plan and the judge are pure.

mod config;
mod description;
mod directions;
mod judge;
mod leftovers;
mod observation;
mod plan;
mod reuse;
mod runner;
mod sequence;
mod stage;
mod timeline;

use std::{collections::BTreeSet, path::Path};

use career_cases::{
    CANARY, Case,
    adapter::{AdapterCase, ErrorCode, Feature},
};
use fake_career::FakeBinary;

pub(crate) use self::{
    config::RunConfig, description::describe, directions::Directions, reuse::SpareDriver,
    sequence::Search,
};
use self::{runner::Runner, stage::StagedCase};
use crate::{
    model::{Check, Finding, NotPassed, Outcome},
    protocol::Hello,
};

/// The text of an environment value or a child's raw output, which no error may repeat.
const SECRET: &str = "secret-83a6e2d94c";
/// A registry that a caller's settings try to bring in. Nothing listens there, or connects to it.
const DECOY: &str = "http://127.0.0.1:9/decoy/";

/// Load only ever adds time, so an adapter is late only if it is late this many times in a row.
const TRIES_WHEN_LATE: usize = 3;

/// All that one adapter case needs from its run.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) config: &'a RunConfig,
    /// What the driver said of its adapter at the start of the run.
    pub(crate) hello: &'a Hello,
    /// A copy of the fake that no other case is using.
    pub(crate) binary: &'a FakeBinary,
    /// Where a driver is kept between cases, if drivers are reused.
    pub(crate) spare: Option<&'a SpareDriver>,
    /// A path that nothing has used, for the case's files.
    pub(crate) folder: &'a Path,
}

/// Stages, runs and judges one case.
pub(crate) async fn run(case: &Case, body: &AdapterCase, context: Context<'_>) -> Outcome {
    require_features(&body.needs(), context.hello)?;
    let has_timeout = body.call.timeout_ms.is_some();
    // On a busy host a fake may not get to run within the grace period, and a short timeout may
    // pass before Core has reached its fault or its answer.
    let may_be_from_load = |finding: &Finding| match finding.check {
        Check::Late | Check::Signal => true,
        Check::Unreached => has_timeout,
        _ => has_timeout && finding.code == Some(ErrorCode::Timeout.to_string()),
    };
    let is_in_doubt = |findings: &[Finding]| {
        findings.iter().any(may_be_from_load) && findings.iter().all(|it| it.check != Check::Hang)
    };
    let mut outcome = run_once(case, body, context).await;
    for attempt in 2..=TRIES_WHEN_LATE {
        if matches!(&outcome, Err(NotPassed::Failed { findings, .. }) if is_in_doubt(findings)) {
            let folder = &context.folder.join(format!("try-{attempt}"));
            outcome = run_once(case, body, Context { folder, ..context }).await;
        }
    }
    outcome
}

async fn run_once(case: &Case, body: &AdapterCase, context: Context<'_>) -> Outcome {
    let Context { config, binary, folder, spare, .. } = context;
    let spare = spare.filter(|_| !reuse::needs_its_own_driver(case, body));
    let stage = StagedCase::build(body, case.slow, config, binary.clone(), folder).await?;
    let observation = Runner::new(case, body, stage, config, spare).run().await?;
    judge::judge(case, body, &observation)
}

fn require_features(needed: &BTreeSet<Feature>, hello: &Hello) -> Outcome {
    let lacking = Vec::from_iter(needed.iter().copied().filter(|it| !hello.has(*it)));
    if lacking.is_empty() { Ok(()) } else { Err(NotPassed::Unsupported(lacking)) }
}
