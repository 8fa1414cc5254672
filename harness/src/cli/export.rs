use std::{fmt::Write, path::PathBuf, process::ExitCode};

use anyhow::Result;

use super::{
    files::{FileKind, UsedFiles},
    stdout::print,
};
use crate::{export, run::Selection, text::printable};

#[derive(clap::Args)]
pub(super) struct Export {
    /// Where to write. An earlier export there is replaced, and other files are left alone
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Add your own case files
    #[arg(long, value_name = "DIR")]
    cases: Vec<PathBuf>,
}

impl Export {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let (mut used, mut files) = (UsedFiles::default(), Vec::new());
        for (name, text) in export::files(&Selection::load(&self.cases)?)? {
            let path = self.folder.join(name);
            files.push((used.claim(&path, FileKind::Export)?, path, text));
        }
        let mut written = String::new();
        for (file, path, text) in files {
            file.write(&text)?;
            writeln!(written, "{}", printable(&path.to_string_lossy()))?;
        }
        print(written)?;
        Ok(ExitCode::SUCCESS)
    }
}
