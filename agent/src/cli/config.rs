//! The one file that this program writes. It holds folders, and never a resume or a result.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{Cause, Notice, library::read_text};

const MAX_FILE_BYTES: u64 = 65_536;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Config {
    schema_version: Schema,
    pub(super) library_roots: Vec<PathBuf>,
}

#[derive(Default, Serialize, Deserialize)]
enum Schema {
    #[default]
    #[serde(rename = "career.agent_config.v1")]
    V1,
}

#[derive(Args)]
pub(super) struct ConfigFile {
    /// Where setup saves the library [default: career-agent/config.json in your config folder]
    #[arg(long, env = "CAREER_AGENT_CONFIG", hide_env_values = true, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ConfigFile {
    pub(super) fn path(&self) -> Result<PathBuf> {
        let path = match &self.config {
            Some(path) => std::path::absolute(path)?,
            None => etcetera::choose_base_strategy()
                .context("there is no home folder to keep settings in; pass --config")?
                .config_dir()
                .join("career-agent")
                .join("config.json"),
        };
        // Saving must not replace a link, such as one into a folder of dotfiles.
        Ok(dunce::canonicalize(&path).unwrap_or(path))
    }
}

impl Config {
    /// A missing file is an empty one. A damaged one is an error, so it is never overwritten.
    pub(super) fn load(path: &Path) -> Result<Self> {
        let json = match read_text(path, MAX_FILE_BYTES) {
            Ok(json) => json,
            Err(Cause::Unreadable(error)) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self::default());
            }
            Err(cause) => bail!(Notice { path: path.to_owned(), cause }),
        };
        let invalid = || format!("{} is not a valid config file", path.display());
        let config: Self = serde_json::from_str(&json).with_context(invalid)?;
        if let Some(root) = config.library_roots.iter().find(|root| root.is_relative()) {
            bail!("{}: the root {} is not an absolute path", invalid(), root.display());
        }
        Ok(config)
    }

    /// Changes the file atomically. Two edits at once take turns, so neither is lost.
    pub(super) fn edit(path: &Path, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let unsaved = || format!("cannot save {}", path.display());
        let folder = path.parent().with_context(unsaved)?;
        let _lock = lock(folder, path).with_context(unsaved)?;
        let mut config = Self::load(path)?;
        change(&mut config)?;
        config.save(folder, path).with_context(unsaved)?;
        Ok(config)
    }

    fn save(&self, folder: &Path, path: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(self)? + "\n";
        ensure!(json.len() as u64 <= MAX_FILE_BYTES, "it would pass {MAX_FILE_BYTES} bytes");
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(json.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}

/// The config file cannot be its own lock, since saving replaces it.
fn lock(folder: &Path, path: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = File::create(path.with_added_extension("lock"))?;
    lock.lock()?;
    Ok(lock)
}
