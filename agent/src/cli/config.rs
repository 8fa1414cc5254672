//! The [`Config`] file. It holds folders and choices, and never a resume, a result or a token.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use career_adapter::{Mirror, Release};
use clap::Args;
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{
    Cause, Notice,
    library::{canonical_root, read_text},
};

const MAX_FILE_BYTES: u64 = 65_536;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Config {
    schema_version: Schema,
    pub(super) library_roots: Vec<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) variants_folder: Option<PathBuf>,
    /// A known version, or the absolute path of a release file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) release: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) registry: Option<Mirror>,
}

/// One change to a [`Config`], as the user gave it. `None` goes back to the default.
pub(super) enum ConfigChange {
    AddFolder(PathBuf),
    RemoveFolder(PathBuf),
    VariantsFolder(Option<PathBuf>),
    Release(Option<String>),
    Registry(Option<Mirror>),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
enum Schema {
    #[default]
    #[serde(rename = "career.agent_config.v1")]
    V1,
}

#[derive(Args)]
pub(super) struct ConfigFile {
    /// Where setup saves its settings [default: career-agent/config.json in your config folder]
    #[arg(long, env = "CAREER_AGENT_CONFIG", hide_env_values = true, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ConfigFile {
    pub(super) fn path(&self) -> Result<PathBuf> {
        let path = match &self.config {
            Some(path) => path::absolute(path)?,
            None => etcetera::choose_base_strategy()
                .context("there is no home folder to keep settings in; pass --config")?
                .config_dir()
                .join("career-agent")
                .join("config.json"),
        };
        // Saving must not replace a link, such as one into a folder of dotfiles.
        let target = |_| fs::read_link(&path).map(|target| path.with_file_name("").join(target));
        Ok(dunce::canonicalize(&path).or_else(target).unwrap_or(path))
    }

    /// A user with no home folder has saved nothing.
    pub(super) fn load(&self) -> Result<Config> {
        self.path().map_or_else(|_| Ok(Config::default()), |path| Config::load(&path))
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
        let mut folders = config.library_roots.iter().chain(&config.variants_folder);
        if let Some(folder) = folders.find(|folder| folder.is_relative()) {
            bail!("{}: the folder {} is not an absolute path", invalid(), folder.display());
        }
        Ok(config)
    }

    /// Changes the file atomically. Two edits at once take turns, so neither is lost.
    pub(super) fn edit(
        path: &Path,
        changes: impl IntoIterator<Item = ConfigChange>,
    ) -> Result<Self> {
        let unsaved = || format!("cannot save {}", path.display());
        let folder = path.parent().with_context(unsaved)?;
        // A file of another kind gets no lock file beside it.
        Self::load(path)?;
        let _lock = lock(folder, path).with_context(unsaved)?;
        let mut config = Self::load(path)?;
        changes.into_iter().try_for_each(|change| config.apply(change))?;
        config.save(folder, path).with_context(unsaved)?;
        Ok(config)
    }

    fn apply(&mut self, change: ConfigChange) -> Result<()> {
        match change {
            ConfigChange::AddFolder(path) => {
                let root = canonical_root(&path).map_err(|cause| Notice { path, cause })?;
                if !self.library_roots.contains(&root) {
                    self.library_roots.push(root);
                }
            }
            ConfigChange::RemoveFolder(folder) => {
                // A folder that has been deleted has no canonical path, yet must be removable.
                let names = [path::absolute(&folder).ok(), canonical_root(&folder).ok()];
                let is_named = |root: &mut PathBuf| names.iter().flatten().any(|it| it == root);
                let removed = self.library_roots.extract_if(.., is_named).count();
                ensure!(removed > 0, "{} is not in the library", folder.display());
            }
            ConfigChange::VariantsFolder(folder) => {
                self.variants_folder = folder.as_deref().map(variants_folder).transpose()?;
            }
            ConfigChange::Release(release) => {
                self.release = release.as_deref().map(lasting_release_name).transpose()?;
            }
            ConfigChange::Registry(mirror) => {
                ensure!(
                    !mirror.as_ref().is_some_and(Mirror::has_login),
                    "a mirror's login is never saved; take it out of the URL, and set {}",
                    Mirror::TOKEN_VARIABLE
                );
                self.registry = mirror;
            }
        }
        Ok(())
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

/// The absolute path of a folder for variants. It need not exist until one is saved.
pub(super) fn variants_folder(folder: &Path) -> Result<PathBuf> {
    ensure!(folder.is_dir() || !folder.exists(), "{} is not a folder", folder.display());
    Ok(dunce::canonicalize(folder).or_else(|_| path::absolute(folder))?)
}

/// A name for the release that means the same in every working folder.
fn lasting_release_name(name: &str) -> Result<String> {
    Release::select(name)?;
    if !Path::new(name).is_file() {
        return Ok(name.to_owned());
    }
    let file = dunce::canonicalize(name)?;
    Ok(file.to_str().context("the release file's path is not Unicode")?.to_owned())
}

/// The config file cannot be its own lock, since saving replaces it.
fn lock(folder: &Path, path: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(path.with_added_extension("lock"))?;
    lock.lock()?;
    Ok(lock)
}
