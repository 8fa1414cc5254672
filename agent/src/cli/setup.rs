use std::path::PathBuf;

use anyhow::Result;
use career_adapter::{Mirror, MirrorArgs, Release};
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::{
    config::{Config, ConfigChange, ConfigFile},
    output::{Page, Report},
};

#[derive(Args)]
pub(super) struct Setup {
    /// Folders to add to the library
    #[arg(value_name = "DIR")]
    add: Vec<PathBuf>,
    /// A folder to take out of the library. Its files are not touched. May be repeated
    #[arg(long, value_name = "DIR")]
    remove: Vec<PathBuf>,
    /// The folder to offer when a variant is saved [default: variants, beside the original]
    #[arg(long, value_name = "DIR")]
    variants: Option<PathBuf>,
    /// The release of Core to accept from now on: a known version, or a release file
    #[arg(long, value_name = "VERSION|FILE")]
    release: Option<String>,
    #[command(flatten)]
    mirror: MirrorArgs,
    /// A saved choice to put back to its default. May be repeated
    #[arg(long, value_enum, value_name = "CHOICE")]
    unset: Vec<Choice>,
    #[command(flatten)]
    config: ConfigFile,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    Variants,
    Release,
    Registry,
}

#[derive(Serialize)]
#[serde(tag = "schema_version", rename = "career.agent_setup.v1")]
pub(super) struct Saved {
    config: PathBuf,
    library_roots: Vec<PathBuf>,
    variants_folder: Option<PathBuf>,
    release: Option<String>,
    registry: Option<Mirror>,
}

impl Setup {
    pub(super) fn run(self) -> Result<Saved> {
        let path = self.config.path()?;
        let unset = self.unset.iter().map(|choice| match choice {
            Choice::Variants => ConfigChange::VariantsFolder(None),
            Choice::Release => ConfigChange::Release(None),
            Choice::Registry => ConfigChange::Registry(None),
        });
        let changes: Vec<_> = unset
            .chain(self.remove.into_iter().map(ConfigChange::RemoveFolder))
            .chain(self.add.into_iter().map(ConfigChange::AddFolder))
            .chain(self.variants.map(Some).map(ConfigChange::VariantsFolder))
            .chain(self.release.map(Some).map(ConfigChange::Release))
            .chain(self.mirror.registry.map(Some).map(ConfigChange::Registry))
            .collect();
        let config =
            if changes.is_empty() { Config::load(&path)? } else { Config::edit(&path, changes)? };
        Ok(Saved::new(path, config))
    }
}

impl Saved {
    pub(super) fn new(path: PathBuf, config: Config) -> Self {
        let Config { library_roots, variants_folder, release, registry, .. } = config;
        Self { config: path, library_roots, variants_folder, release, registry }
    }

    pub(super) fn write_choices(&self, page: &mut Page) {
        let variants = self.variants_folder.as_ref().map(|folder| folder.display().to_string());
        let default_release = || format!("{} (the default)", Release::default().version);
        page.row(&[&"Settings", &self.config.display()]);
        for root in &self.library_roots {
            page.row(&[&"Resumes", &root.display()]);
        }
        page.row(&[
            &"Variants",
            &variants.as_deref().unwrap_or("in variants, beside each original"),
        ]);
        page.row(&[&"Core release", &self.release.clone().unwrap_or_else(default_release)]);
        page.row(&[&"npm mirror", &self.registry.as_ref().map_or("none", Mirror::url)]);
    }
}

impl Report for Saved {
    fn write(&self, page: &mut Page) {
        self.write_choices(page);
        if self.library_roots.is_empty() {
            page.line("");
            page.line("The library is empty. Add a folder with `career-agent setup DIR`.");
        }
    }
}
