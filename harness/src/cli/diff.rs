use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;

use super::{
    files::{FileKind, UsedFiles},
    live_core::LiveCoreArgs,
    stdout::print,
};
use crate::{
    diff::{self, Snapshot},
    text::pretty_json,
};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 no change beyond cosmetic, 1 changed, 2 no comparison.")]
pub(super) struct Diff {
    /// A known version, a release file, npm:VERSION, an executable or an installed package
    old: String,
    /// The same, for the newer Core
    new: String,
    /// Write the changes as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    live: LiveCoreArgs,
}

impl Diff {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let inputs = [&self.old, &self.new].into_iter().flat_map(|side| Snapshot::files(side));
        let mut used = UsedFiles::new(inputs);
        let json = self.json.as_ref().map(|path| used.claim_report(path, FileKind::DiffReport));
        let json = json.transpose()?;
        let diff = self.live.run(async |opener, suite| {
            let old = Snapshot::of(&self.old, opener, suite).await?;
            diff::Diff::between(&old, &Snapshot::of(&self.new, opener, suite).await?)
        })?;
        print(&diff)?;
        if let Some(file) = json {
            file.write(&pretty_json(&diff)?)?;
        }
        Ok(if diff.changed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
