use std::path::PathBuf;

use anyhow::{Context, Result};
use career_cases::Suite;

use crate::{
    check::core::Opener,
    run::{self, Selection},
};

/// How `diff` and `capture` question a live Core.
#[derive(clap::Args)]
pub(super) struct Inquiry {
    /// Also send the requests of your own case files
    #[arg(long, value_name = "DIR")]
    pub(super) cases: Vec<PathBuf>,
    /// Acquire npm:VERSION from this mirror
    #[arg(long, value_name = "URL")]
    pub(super) registry: Option<String>,
}

impl Inquiry {
    /// Runs `ask` to its end, or until Ctrl-C.
    pub(super) fn hold<T>(
        &self,
        ask: impl AsyncFnOnce(&Opener<'_>, &Suite) -> Result<T>,
    ) -> Result<T> {
        let suite = Selection::load(&self.cases)?;
        let opener = Opener { release: None, registry: self.registry.as_deref(), time_scale: 1.0 };
        let interrupted = super::interruption()?;
        run::runtime()?
            .block_on(interrupted.run_until_cancelled(ask(&opener, &suite)))
            .context("interrupted")?
    }
}
