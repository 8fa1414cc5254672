//! [`LiveCoreArgs`] holds the options that `diff` and `capture` share.

use std::path::PathBuf;

use anyhow::{Context, Result};
use career_adapter::MirrorArgs;
use career_cases::Suite;

use super::progress::Progress;
use crate::{
    run::{self, Selection},
    subject::core::CoreOpener,
};

/// How a live Core is obtained, and what it is asked.
#[derive(clap::Args)]
pub(super) struct LiveCoreArgs {
    /// Also send the requests of your own case files
    #[arg(long, value_name = "DIR")]
    pub(super) cases: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) mirror: MirrorArgs,
}

impl LiveCoreArgs {
    /// Runs `work` to its end, or until Ctrl-C.
    pub(super) fn run<T>(
        &self,
        work: impl AsyncFnOnce(&CoreOpener<'_>, &Suite) -> Result<T>,
    ) -> Result<T> {
        let suite = Selection::load(&self.cases)?;
        let mirror = self.mirror.registry.as_ref();
        let opener = CoreOpener { release: None, mirror, time_scale: 1.0 };
        let interrupted = super::cancel_on_interrupt()?;
        run::runtime()?
            .block_on(interrupted.run_until_cancelled(work(&opener, &suite)))
            .context("interrupted")?
    }
}

/// Shows how many requests are done, and how many of their answers are `noted`.
pub(super) fn progress(noted: &'static str) -> impl FnMut(usize, bool) -> Result<()> {
    let mut progress = None;
    move |total, is_noted| {
        progress.get_or_insert_with(|| Progress::of_requests(total, noted)).advance(is_noted)
    }
}
