use std::path::{self, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;

use super::{
    config::{Config, ConfigFile},
    output::{Page, Report},
    sources::named,
};
use crate::library::canonical_root;

#[derive(Args)]
pub(super) struct Setup {
    /// Folders to add to the library
    #[arg(value_name = "DIR")]
    add: Vec<PathBuf>,
    /// A folder to take out of the library. Its files are not touched. May be repeated
    #[arg(long, value_name = "DIR")]
    remove: Vec<PathBuf>,
    #[command(flatten)]
    config: ConfigFile,
}

#[derive(Serialize)]
#[serde(tag = "schema_version", rename = "career.agent_setup.v1")]
pub(super) struct Saved {
    config: PathBuf,
    library_roots: Vec<PathBuf>,
}

impl Setup {
    pub(super) fn run(self) -> Result<Saved> {
        let path = self.config.path()?;
        let config = if self.add.is_empty() && self.remove.is_empty() {
            Config::load(&path)?
        } else {
            Config::edit(&path, |config| self.apply(&mut config.library_roots))?
        };
        Ok(Saved { config: path, library_roots: config.library_roots })
    }

    fn apply(&self, roots: &mut Vec<PathBuf>) -> Result<()> {
        for folder in &self.remove {
            // A folder that has been deleted has no canonical path, yet must be removable.
            let names = [path::absolute(folder).ok(), canonical_root(folder).ok()];
            let removed = roots.extract_if(.., |root| names.iter().flatten().any(|it| it == root));
            ensure!(removed.count() > 0, "{} is not in the library", folder.display());
        }
        for folder in &self.add {
            let root = named(folder, canonical_root(folder))?;
            if !roots.contains(&root) {
                roots.push(root);
            }
        }
        Ok(())
    }
}

impl Report for Saved {
    fn write(&self, page: &mut Page) {
        page.line(format_args!("Settings: {}", self.config.display()));
        page.list("Library", self.library_roots.iter().map(|root| root.display()));
        if self.library_roots.is_empty() {
            page.line("The library is empty. Add a folder with `career-agent setup DIR`.");
        }
    }
}
