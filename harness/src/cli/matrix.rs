use std::{num::NonZero, path::PathBuf, process::ExitCode};

use anyhow::Result;
use career_matrix::{Release, Target};

use super::{
    files::{FileKind, UsedFiles},
    outputs::ReportArgs,
    stdout::print,
};
use crate::{
    gate::{self, plan::Plan},
    model::CoreKind,
    render,
};

#[derive(clap::Subcommand)]
pub(super) enum Matrix {
    /// Print the runs that a release needs, as a GitHub Actions matrix
    Plan {
        /// The release whose targets to plan for
        #[arg(long, value_name = "VERSION|FILE")]
        release: Option<String>,
        #[command(flatten)]
        targets: Targets,
        /// Plan a run with each of these Cores
        #[arg(long, value_delimiter = ',', default_value = "fake")]
        cores: Vec<CoreKind>,
        /// Split each run into N shards
        #[arg(long, value_name = "N", default_value = "1")]
        shards: NonZero<u8>,
    },
    /// Pass only if the reports show a whole, native, passing run on every target
    Merge {
        /// Files that `run --json` wrote
        #[arg(value_name = "REPORT", required = true)]
        reports: Vec<PathBuf>,
        #[command(flatten)]
        targets: Targets,
        /// Require each of these Cores on every target [default: those in the reports]
        #[arg(long, value_delimiter = ',')]
        cores: Vec<CoreKind>,
        #[command(flatten)]
        outputs: ReportArgs,
    },
}

#[derive(clap::Args)]
pub(super) struct Targets {
    /// Only these of the release's targets, with commas between
    #[arg(long, value_delimiter = ',', value_parser = super::target_parser())]
    targets: Vec<&'static Target>,
}

impl Matrix {
    pub(super) fn execute(self) -> Result<ExitCode> {
        match self {
            Self::Plan { release, targets: Targets { targets }, cores, shards } => {
                let release = release.as_deref().map(Release::select).transpose()?;
                let plan = Plan::new(&release.unwrap_or_default(), &targets, &cores, shards)?;
                // One line, which is what a step's output takes.
                print(serde_json::to_string(&plan)? + "\n")?;
                Ok(ExitCode::SUCCESS)
            }
            Self::Merge { reports, targets: Targets { targets }, cores, outputs } => {
                let files = outputs.claim(FileKind::GateReport, &mut UsedFiles::new(&reports))?;
                let matrix = gate::Matrix::read(&reports)?;
                let (gate, overview) = matrix.judge(&targets, &cores)?;
                files.publish(&gate, &overview, render::terminal::gate(&overview))?;
                Ok(gate.verdict.into())
            }
        }
    }
}
