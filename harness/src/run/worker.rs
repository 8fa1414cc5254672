use std::{env, fs, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use career_cases::{Body, Case};
use fake_career::{FakeBinary, Faults, Stage};
use process_boundary::{
    Bounds, Environment, Program,
    time::{self, Instant},
};
use tokio::runtime::Runtime;

use super::Session;
use crate::{
    check::{adapter, core},
    model::{CaseResult, NotPassed, Outcome},
};

/// A virus scanner can hold up the first start of a program for many seconds.
const FIRST_START: Duration = Duration::from_secs(60);

/// How often a case is run if the harness is suspended during each attempt.
const MAX_ATTEMPTS: usize = 5;

/// Runs one case at a time, with a copy of the fake that no other worker links to.
pub(crate) struct Worker {
    runtime: Runtime,
    binary: FakeBinary,
}

impl Worker {
    pub(crate) fn new(session: &Session) -> Result<Self> {
        let binary = FakeBinary::of_this_program(&session.fresh_path()).with_context(|| {
            format!(
                "cannot copy the fake into {}; set TMPDIR to a folder with room",
                env::temp_dir().display()
            )
        })?;
        let runtime = super::runtime().context("cannot start a worker")?;
        let worker = Self { runtime, binary };
        worker.runtime.block_on(worker.smoke_test(session)).with_context(|| {
            format!(
                "cannot run the fake in {}; set TMPDIR to a folder that allows programs and hard links",
                env::temp_dir().display()
            )
        })?;
        Ok(worker)
    }

    /// Checks that a staged fake can run at all, since otherwise every case would blame the adapter.
    /// Windows also scans a program when it first runs, which must not happen inside a case.
    async fn smoke_test(&self, session: &Session) -> Result<()> {
        let stage = Stage::at(&session.fresh_path(), self.binary.clone())?;
        let environment = Environment::of_this_process().allowing(Environment::SYSTEM);
        let fake = Program::new(stage.core(Faults::default())?).arg("--version").env(&environment);
        let bounds = Bounds::within(session.config.scaled(FIRST_START));
        fake.spawn()?.run(&[], bounds, &session.interrupted).await;
        let has_run = !stage.journal().processes()?.is_empty();
        ensure!(has_run || session.interrupted.is_cancelled(), "it wrote no journal");
        Ok(())
    }

    /// Returns `None` if the run was interrupted.
    pub(crate) fn run(&self, case: &Case, session: &Session) -> Option<CaseResult> {
        let mut attempts = 1;
        loop {
            let suspended = time::suspended();
            let result = self.run_once(case, session)?;
            // While the harness is suspended, as by Ctrl-Z, drivers and fakes run on, and their own
            // timers fire. A failure after that may not be the subject's fault.
            let is_in_doubt = result.went_wrong() && time::suspended() > suspended;
            if !is_in_doubt || attempts == MAX_ATTEMPTS {
                return Some(result);
            }
            attempts += 1;
        }
    }

    fn run_once(&self, case: &Case, session: &Session) -> Option<CaseResult> {
        let (started, folder) = (Instant::now(), session.fresh_path());
        let judging = session.interrupted.run_until_cancelled(self.judge(case, session, &folder));
        let outcome = self.runtime.block_on(judging);
        // Anything that is left is removed with the run's own folder.
        let _ = fs::remove_dir_all(folder);
        let repeat = session.options.repeat_command(&case.id, case.slow);
        let result =
            CaseResult::new(case, outcome?, session.options.strict, &repeat, started.elapsed());
        Some(session.known_failures.apply(result))
    }

    async fn judge(&self, case: &Case, session: &Session, folder: &Path) -> Outcome {
        if !case.applies_here() {
            return Err(NotPassed::NotApplicable(CaseResult::OTHER_SYSTEM.to_owned()));
        }
        let Session { config, hello, options, .. } = session;
        let context = adapter::Context { config, hello, binary: &self.binary, folder };
        match &case.body {
            Body::Adapter(body) => adapter::run(case, body, context).await,
            Body::Sequences(body) => {
                let (seed, inputs) = (options.generation.seed, options.generation.inputs.get());
                let shrinks = !session.known_failures.lists(case);
                adapter::Search { seed, inputs, shrinks }.run(case, body, context).await
            }
            Body::Core(_) | Body::Package(_) => {
                core::run(case, &session.core, &session.context).await
            }
        }
    }
}
