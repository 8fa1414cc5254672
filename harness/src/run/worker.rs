use std::{env, fs, io, path::Path, process::Command, time::Instant};

use anyhow::{Context, Result};
use career_cases::{Body, Case};
use fake_career::{Faults, Master, Stage};
use tokio::runtime::Runtime;

use super::Session;
use crate::{
    adapter_case, core_case, package_case,
    report::{CaseResult, Judgement},
};

/// Runs one case at a time, with a copy of the fake that no other worker links to.
pub(crate) struct Worker {
    runtime: Runtime,
    master: Master,
}

impl Worker {
    pub(crate) fn new(session: &Session) -> Result<Self> {
        let master = Master::of_this_program(&session.fresh_path()).with_context(|| {
            format!(
                "cannot copy the fake into {}; set TMPDIR to a folder with room",
                env::temp_dir().display()
            )
        })?;
        let runtime = super::runtime().context("cannot start a worker")?;
        let worker = Self { runtime, master };
        worker.rehearse(session).map(|()| worker)
    }

    /// Checks that a staged fake can run at all, since otherwise every case would blame the adapter.
    /// Windows also scans a program when it first runs, which must not happen inside a case.
    fn rehearse(&self, session: &Session) -> Result<()> {
        let rehearsal = || -> io::Result<_> {
            let stage = Stage::at(&session.fresh_path(), self.master.clone())?;
            Command::new(stage.core(Faults::default())?).arg("--version").output()?;
            stage.journal().processes()?.pop().ok_or(io::Error::other("it wrote no journal"))
        };
        rehearsal().map(drop).with_context(|| {
            let folder = env::temp_dir();
            format!("cannot run the fake in {}; set TMPDIR to a folder that allows programs and hard links", folder.display())
        })
    }

    /// `None` if the run was interrupted.
    pub(crate) fn run(&self, case: &Case, session: &Session) -> Option<CaseResult> {
        let (started, folder) = (Instant::now(), session.fresh_path());
        let judging = session.interrupted.run_until_cancelled(self.judge(case, session, &folder));
        let judgement = self.runtime.block_on(judging);
        // Whatever stays goes with the session's own folder.
        let _ = fs::remove_dir_all(folder);
        let judgement = judgement?.unwrap_or_else(|error| Judgement::Error(format!("{error:#}")));
        let result = CaseResult::new(case, judgement, &session.options, started.elapsed());
        Some(session.known_failures.weigh(result))
    }

    async fn judge(&self, case: &Case, session: &Session, folder: &Path) -> Result<Judgement> {
        if !case.applies_here() {
            return Ok(Judgement::NotApplicable("it is for another operating system".to_owned()));
        }
        match &case.body {
            Body::Adapter(body) => {
                adapter_case::run(case, body, session, &self.master, folder).await
            }
            Body::Core(body) => {
                let requirement = case.covers[0].into();
                let judged = core_case::judge(&session.core, body, requirement, &session.context);
                Ok(core_case::conclude(case, judged.await))
            }
            Body::Package(body) => {
                let judged = package_case::judge(&session.core, &body.check);
                Ok(core_case::conclude(case, judged.await))
            }
        }
    }
}
