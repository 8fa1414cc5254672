use std::{num::NonZero, path::PathBuf, process::ExitCode, time::Instant};

use anyhow::Result;
use career_cases::Subject;
use career_matrix::Target;

use super::{files, outputs::Outputs};
use crate::{
    check::core::FAKE,
    host::Host,
    model::{Overview, Report, Status},
    render::{Progress, coverage, terminal},
    run::{self, Options, Selection, Session, known_failures},
    text::{count, excerpt},
};

#[derive(clap::Args)]
pub(super) struct Run {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: Options,
    /// How many cases to run at once [default: eight a core, at most 32]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Run each case N times, and report its worst result
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZero<u16>,
    /// Refuse to run unless this machine is TARGET, with no emulator between
    #[arg(long, value_name = "TARGET", value_parser = super::target())]
    expect_target: Option<&'static Target>,
    /// Show each requirement, the cases that cover it, and whether it holds
    #[arg(long)]
    coverage: bool,
    /// Record this run's failures in a known-failures file, keeping its reasons and comments
    #[arg(long, value_name = "FILE")]
    write_known_failures: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Run {
    pub(super) fn execute(mut self) -> Result<ExitCode> {
        let started = Instant::now();
        self.expect_target.map_or(Ok(()), |target| Host::here().expect(target))?;
        let records = self.options.known_failures.iter().chain(&self.write_known_failures);
        self.outputs.check(records.cloned().chain(self.options.release.iter().map(Into::into)))?;
        self.write_known_failures.as_deref().map_or(Ok(()), known_failures::check_updatable)?;
        let suite = Selection::load(&self.options.cases)?;
        // The fake says nothing about somebody else's adapter, unless a filter asks for it.
        if self.options.adapter.is_some()
            && self.options.core == FAKE
            && self.selection.filters.is_empty()
        {
            self.selection.subject = Some(Subject::Adapter);
        }
        let cases = self.selection.apply(&suite)?;
        let session = Session::open(self.options, &suite, super::interruption()?)?;

        let core = if session.setting.real_core.is_some() { "real" } else { "fake" };
        terminal::print(format_args!(
            "Running {} on {} with the {core} Core {}\n",
            count(cases.len(), "case"),
            excerpt(&session.hello.name),
            session.setting.release.version,
        ));
        if let Some(newest) = &session.core.borrows {
            terminal::print(format_args!(
                "note: Core {} is not a known release, so it is judged against the newest one, {newest}\n",
                session.core.release.version,
            ));
        }
        let runs = cases.repeat(self.repeat.get().into());
        let mut progress = Progress::start(runs.len(), session.options.strict);
        let jobs = self.jobs.map_or_else(run::default_jobs, NonZero::get);
        let mut results = run::run_all(&session, &runs, jobs, |result| progress.show(result))?;
        drop(progress);
        results.extend(session.known_failures.unmatched(&suite));

        let report = Report::new(&session, &suite, &self.selection, results, started.elapsed())?;
        if self.coverage {
            terminal::print(coverage::table(&report.requirements));
        }
        self.outputs.publish(&report, &Overview::of_run(&report), terminal::summary(&report))?;
        if let Some(path) = &self.write_known_failures {
            let text = known_failures::updated(path, &report, &suite, &session.setting.release)?;
            files::replace(path, &text)?;
        }
        let is_troubled = report.with_status(Status::Error).next().is_some();
        Ok(if is_troubled { super::TROUBLE.into() } else { report.verdict.into() })
    }
}
