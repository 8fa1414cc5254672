//! Where a verdict goes: the terminal, the files that were asked for, and GitHub if we are there.

use std::{
    env, fmt,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::write_atomically;
use crate::report::{Overview, github, html, junit, terminal};

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub(super) struct Outputs {
    /// Write the report as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write it as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write it as one HTML page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Outputs {
    /// Refuses, before any work is done, to write over a folder, one of `inputs` or each other.
    pub(super) fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        let identity =
            |path: &PathBuf| fs::canonicalize(path).or_else(|_| std::path::absolute(path));
        let mut taken: Vec<_> = inputs.iter().flat_map(identity).collect();
        for path in [&self.json, &self.junit, &self.html].into_iter().flatten() {
            let file = identity(path)?;
            ensure!(!file.is_dir(), "cannot write {}: it is a folder", path.display());
            ensure!(
                !taken.contains(&file),
                "cannot write {}: this run has another use for it",
                path.display()
            );
            taken.push(file);
        }
        Ok(())
    }

    /// Writes all that it can, even if one file fails.
    pub(super) fn publish(
        &self,
        json: &impl Serialize,
        overview: &Overview<'_>,
        summary: impl fmt::Display,
    ) -> Result<()> {
        if env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            terminal::print(github::annotations(overview));
        }
        terminal::print(summary);
        let step_summary = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
        let written = [
            write(self.json.as_deref(), || Ok(serde_json::to_string_pretty(json)? + "\n")),
            write(self.junit.as_deref(), || Ok(junit::render(overview))),
            write(self.html.as_deref(), || html::render(overview)),
            step_summary.map_or(Ok(()), |path| append(path.as_ref(), &github::summary(overview))),
        ];
        written.into_iter().collect()
    }
}

fn write(path: Option<&Path>, render: impl FnOnce() -> Result<String>) -> Result<()> {
    path.map_or(Ok(()), |path| write_atomically(path, render()?.as_bytes()))
}

/// The step's other commands write to its summary too.
fn append(path: &Path, text: &str) -> Result<()> {
    let file = File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot write GITHUB_STEP_SUMMARY, which is {}", path.display()))
}
