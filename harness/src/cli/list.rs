use std::{fmt::Write, path::PathBuf, process::ExitCode};

use anyhow::Result;

use super::stdout::print;
use crate::{run::Selection, text::printable};

#[derive(clap::Args)]
pub(super) struct List {
    #[command(flatten)]
    selection: Selection,
    /// Add your own case files
    #[arg(long, value_name = "DIR")]
    cases: Vec<PathBuf>,
    /// Also say why each case exists
    #[arg(long)]
    why: bool,
}

impl List {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let suite = Selection::load(&self.cases)?;
        let cases = self.selection.apply(&suite)?;
        let width = cases.iter().map(|case| case.id.len()).max().unwrap_or_default();
        let mut lines = String::new();
        for case in cases {
            let covers: Vec<_> = case.covers.iter().map(ToString::to_string).collect();
            writeln!(lines, "{:width$}  {}  {}", case.id, case.level, covers.join(" "))?;
            if self.why {
                writeln!(lines, "    {}", printable(&case.why))?;
            }
        }
        print(lines)?;
        Ok(ExitCode::SUCCESS)
    }
}
