//! Where a verdict goes: the terminal, the files that were asked for, and GitHub if we are there.

use std::{
    env, fmt,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::Serialize;

use super::files;
use crate::{
    model::Overview,
    render::{github, html, junit, terminal},
    text::pretty_json,
};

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
    /// Refuses to write over a folder, one of `inputs` or each other.
    pub(super) fn check(&self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
        files::check(inputs, [&self.json, &self.junit, &self.html].into_iter().flatten())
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
            write(self.json.as_deref(), || pretty_json(json)),
            write(self.junit.as_deref(), || Ok(junit::render(overview))),
            write(self.html.as_deref(), || html::render(overview)),
            step_summary.map_or(Ok(()), |path| append(path.as_ref(), &github::summary(overview))),
        ];
        written.into_iter().collect()
    }
}

fn write(path: Option<&Path>, render: impl FnOnce() -> Result<String>) -> Result<()> {
    path.map_or(Ok(()), |path| files::replace(path, &render()?))
}

/// The step's other commands write to its summary too.
fn append(path: &Path, text: &str) -> Result<()> {
    let file = File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot write GITHUB_STEP_SUMMARY, which is {}", path.display()))
}
