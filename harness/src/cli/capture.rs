//! `capture` writes the release file and the baseline of a live Core.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};

use super::{
    files::{FileKind, UsedFiles},
    live_core::{self, LiveCoreArgs},
    stdout::print,
};
use crate::{diff, os::quoted, subject::core::CoreChoice, text::printable};

#[derive(clap::Args)]
pub(super) struct Capture {
    /// npm:VERSION, an executable or an installed package
    core: CoreChoice,
    /// Where to write VERSION.json and VERSION.baseline.json
    dir: PathBuf,
    /// Replace those files if they hold something else
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    live: LiveCoreArgs,
}

impl Capture {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let mut capture = self.live.run(async |opener, suite| {
            let capture = diff::Capture::of(
                &opener.open(&self.core).await?,
                suite,
                live_core::progress("varying"),
            )
            .await;
            capture.with_context(|| format!("cannot capture {}", self.core))
        })?;
        let notes = std::mem::take(&mut capture.notes);
        let texts = capture.into_files(&self.dir)?;
        // People edit a release file by hand. Both are checked before either is written.
        for (path, text) in &texts {
            let may_write = self.force || is_vacant_or_holds(path, text);
            ensure!(may_write, "{} holds something else; --force replaces it", path.display());
        }
        for (path, text) in &texts {
            UsedFiles::default().claim(path, FileKind::Checked)?.write(text)?;
        }
        for (path, _) in &texts {
            say("wrote", &path.to_string_lossy())?;
        }
        notes.iter().try_for_each(|note| say("note:", note))?;
        say("next:", &self.run_command(&texts[0].0))?;
        Ok(ExitCode::SUCCESS)
    }

    fn run_command(&self, release_file: &Path) -> String {
        let mut options = vec![("--core", self.core.to_string().into())];
        options.push(("--release", release_file.to_string_lossy()));
        options.extend(self.live.cases.iter().map(|it| ("--cases", it.to_string_lossy())));
        options.extend(self.live.mirror.registry.iter().map(|it| ("--registry", it.url().into())));
        let options = options.iter().map(|(flag, value)| format!(" {flag} {}", quoted(value)));
        format!("career-conformance run{}", String::from_iter(options))
    }
}

fn is_vacant_or_holds(path: &Path, text: &str) -> bool {
    let holds = || path.is_file() && career_cases::read_text(path).is_ok_and(|old| old == text);
    path.symlink_metadata().is_err() || holds()
}

fn say(lead: &str, text: &str) -> Result<()> {
    print(format_args!("{lead} {}\n", printable(text)))
}
