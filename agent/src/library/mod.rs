//! Resumes and vacancies on disk.
//!
//! A [`Library`] is a list of folders. [`Library::files`] walks them within fixed bounds and reads
//! no resume; [`Library::resume`] reads one file; [`Library::scan`] does both and keeps only the
//! labels. Whatever cannot be used is reported with its [`Cause`], and never stops the rest.

mod cause;
mod document;
mod pdf;
mod sidecar;
mod text;
mod walk;

use std::{
    collections::BTreeMap,
    num::NonZero,
    panic,
    path::{Path, PathBuf},
    thread,
};

use futures_util::{StreamExt, stream};
use serde::Serialize;

pub use cause::{Cause, Notice};
pub(crate) use document::label;
pub use document::{Document, Format};
pub use walk::Files;
#[cfg(feature = "cli")]
pub(crate) use {
    cause::lossy, pdf::protocol as pdf_protocol, text::read_text, walk::canonical_root,
};

use crate::Handle;

/// The folders that hold a person's resumes.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Library {
    roots: Vec<PathBuf>,
    pdf_reader: Option<PathBuf>,
}

/// What a library holds, without any resume's text.
#[derive(Debug, Serialize)]
pub struct Scan {
    /// The originals that can be used, root by root and then by path.
    pub resumes: Vec<Listing>,
    /// Everything that was passed over.
    pub notices: Vec<Notice>,
}

/// One usable resume.
#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    /// What an agent calls it.
    pub handle: Handle,
    /// What a person calls it.
    pub label: String,
    /// The kind of file.
    pub format: Format,
    /// Its canonical path.
    #[serde(serialize_with = "cause::lossy")]
    pub path: PathBuf,
}

impl Library {
    /// The library of these folders. It reads no PDF until it has a [reader](Self::pdf_reader).
    pub fn new(roots: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { roots: roots.into_iter().map(Into::into).collect(), pdf_reader: None }
    }

    /// Reads each PDF in a bounded child process: the `career-agent` program at this path.
    pub fn pdf_reader(self, career_agent: impl Into<PathBuf>) -> Self {
        Self { pdf_reader: Some(career_agent.into()), ..self }
    }

    /// Finds the files that may be resumes.
    pub async fn files(&self) -> Files {
        let roots = self.roots.clone();
        blocking(move || walk::walk(&roots)).await
    }

    /// Reads every file, to learn its label or why it cannot be used.
    pub async fn scan(&self) -> Scan {
        self.list(self.files().await).await
    }

    pub(crate) async fn list(&self, Files { found, mut notices }: Files) -> Scan {
        let read = |(place, (handle, path)): (usize, (Handle, PathBuf))| async move {
            let read = match self.resume(&path).await {
                Ok(Document { label, format, .. }) => Ok(Listing { handle, label, format, path }),
                Err(cause) => Err(Notice { path, cause }),
            };
            (place, read)
        };
        // Put in order afterwards, so that a slow PDF holds up no other file.
        let reads = stream::iter(found).enumerate().map(read).buffer_unordered(at_once());
        let mut resumes = Vec::new();
        for read in reads.collect::<BTreeMap<_, _>>().await.into_values() {
            match read {
                Ok(listing) => resumes.push(listing),
                Err(notice) => notices.push(notice),
            }
        }
        Scan { resumes, notices }
    }

    /// Reads the original resume at `path`, as it is now. No part of `path` may be a link.
    pub async fn resume(&self, path: &Path) -> Result<Document, Cause> {
        let text = self.text(path, |path| {
            walk::check_in_place(path)?;
            sidecar::check_original(path)
        });
        Document::resume(path, text.await?)
    }

    /// Reads a vacancy from any file, inside the library or not.
    pub async fn vacancy(&self, path: &Path) -> Result<Document, Cause> {
        Document::vacancy(self.text(path, |_| Ok(())).await?)
    }

    async fn text(
        &self,
        path: &Path,
        check: fn(&Path) -> Result<(), Cause>,
    ) -> Result<String, Cause> {
        let is_pdf = Format::of(path)? == Some(Format::Pdf);
        let limit = if is_pdf { pdf::protocol::MAX_FILE_BYTES } else { text::MAX_FILE_BYTES };
        let path = path.to_owned();
        let bytes = blocking(move || check(&path).and_then(|()| text::read(&path, limit))).await?;
        if is_pdf {
            pdf::extract(self.pdf_reader.as_deref().ok_or(Cause::NoPdfReader)?, &bytes).await
        } else {
            text::decode(&bytes)
        }
    }
}

/// How many files to work on at once: twice the cores, so that none idles while its next process
/// is being started, yet few enough for their pipes to fit in macOS's 256 descriptors.
pub(crate) fn at_once() -> usize {
    (2 * thread::available_parallelism().map_or(1, NonZero::get)).min(32)
}

/// Keeps a slow disk from stalling the host's other tasks.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(done) => done,
        Err(Ok(payload)) => panic::resume_unwind(payload),
        // The runtime is shutting down, and is about to drop this future too.
        Err(Err(_)) => std::future::pending().await,
    }
}
