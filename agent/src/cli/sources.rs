//! Turns the options that several subcommands share into resumes, a vacancy and an application.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use clap::Args;
use futures_util::future::OptionFuture;

use super::{config::ConfigFile, find::find};
use crate::{
    Application, Cause, Document, Library, Notice,
    library::{canonical_root, vacancy_from_stdin},
};

#[derive(Args)]
pub(super) struct LibraryOptions {
    /// A folder of resumes, in place of those saved by setup. May be repeated
    #[arg(long = "library", value_name = "DIR")]
    roots: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) config: ConfigFile,
}

impl LibraryOptions {
    /// A folder named just now must exist. A saved one may be on a disk that is not mounted.
    pub(super) fn roots(&self) -> Result<Vec<PathBuf>> {
        if self.roots.is_empty() {
            return Ok(self.config.load()?.library_roots);
        }
        self.roots.iter().map(|root| with_path_in_error(root, canonical_root(root))).collect()
    }

    pub(super) fn open(&self) -> Result<Library> {
        match self.roots()? {
            roots if roots.is_empty() => {
                bail!("there is no library yet; run `career-agent setup DIR`, or pass --library")
            }
            roots => library(roots),
        }
    }

    /// The file at `wanted`, or else the library's one resume with that handle, label or name.
    pub(super) async fn resume(&self, wanted: Option<&Path>) -> Result<(PathBuf, Document)> {
        let path = match wanted.filter(|path| path.is_file()) {
            Some(path) => dunce::canonicalize(path)?,
            None => {
                let wanted = wanted.unwrap_or(Path::new("")).to_string_lossy();
                let library = self.open().with_context(|| format!("found no resume {wanted:?}"))?;
                find(&library, &wanted).await?
            }
        };
        let resume = with_path_in_error(&path, library([])?.resume(&path).await)?;
        Ok((path, resume))
    }
}

/// A library whose PDF and Word files this program reads.
pub(super) fn library(roots: impl IntoIterator<Item = PathBuf>) -> Result<Library> {
    let program = env::current_exe().context("cannot find this program's own path")?;
    Ok(Library::new(roots).pdf_reader(program))
}

/// The vacancy in a file, or on stdin if `path` is `-`.
pub(super) async fn vacancy(path: &Path) -> Result<Document> {
    if path == "-" {
        return with_path_in_error(Path::new("stdin"), vacancy_from_stdin().await);
    }
    with_path_in_error(path, library([])?.vacancy(path).await)
}

pub(super) async fn optional_vacancy(path: Option<&Path>) -> Result<Option<Document>> {
    OptionFuture::from(path.map(vacancy)).await.transpose()
}

pub(super) fn with_path_in_error<T>(path: &Path, result: Result<T, Cause>) -> Result<T> {
    Ok(result.map_err(|cause| Notice { path: path.to_owned(), cause })?)
}

#[derive(Args)]
pub(super) struct ApplicationOptions {
    /// The company that you are applying to
    #[arg(long, value_name = "NAME")]
    company: Option<String>,
    /// The role that you are applying for
    #[arg(long, value_name = "TITLE")]
    role: Option<String>,
}

impl ApplicationOptions {
    pub(super) fn application(&self) -> Option<Application> {
        Application::new(self.company.as_deref(), self.role.as_deref())
    }
}
