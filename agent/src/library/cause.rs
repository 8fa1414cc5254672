use std::{
    io,
    path::{Path, PathBuf},
};

use process_boundary::{SpawnError, is_exhaustion};
use serde::{Serialize, Serializer, ser::SerializeStruct};

use super::{document, pdf::protocol, walk};

/// A file or folder that was passed over.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("{} {cause}", path.display())]
pub struct Notice {
    /// Where it is.
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    /// What is wrong with it.
    #[serde(flatten)]
    pub cause: Cause,
}

/// Why a file or folder cannot be used. Serialises as a stable `code` and a `message`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system refused.
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    /// A link could lead out of the library.
    #[error("is a symbolic link, which is never followed")]
    Link,
    /// A pipe, a socket, a device or a folder.
    #[error("is not a regular file")]
    NotAFile,
    /// A root that is not a folder.
    #[error("is not a folder")]
    NotAFolder,
    /// The file passes this limit in bytes.
    #[error("is larger than {0} bytes")]
    TooLarge(u64),
    /// A word processor's file or a web page, whose markup would be scored as words.
    #[error("is not plain text, Markdown or PDF; export it as one of those")]
    OtherFormat,
    /// The encoding is unknown.
    #[error("is not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8")]
    NotText,
    /// Binary data, or UTF-16 without its byte order mark.
    #[error("holds NUL characters; save it as plain UTF-8 text")]
    HasNul,
    /// Nothing but white space.
    #[error("holds no text")]
    Blank,
    /// More text than Core takes.
    #[error("has more than {} characters", document::MAX_CHARACTERS)]
    TooLong,
    /// A model helped to write it, so it must not be scored as the person's own.
    #[error("is marked as an assisted variant, not an original")]
    AssistedVariant,
    /// A `.pi-career.json` file that marks nothing.
    #[error("is not a valid variant mark, so the resume beside it counts as an original")]
    InvalidSidecar,
    /// The `.pi-career.json` file beside it may say that it is no original.
    #[error("has a variant mark that cannot be read: {0}")]
    UnreadableSidecar(io::Error),
    /// The host named no program to read PDFs.
    #[error("is a PDF, and this host has no PDF reader")]
    NoPdfReader,
    /// The child process that reads PDFs did not start.
    #[error("needs the PDF reader, which did not start: {0}")]
    PdfReaderFailed(SpawnError),
    /// The PDF could not be parsed.
    #[error("is damaged, or is not a PDF whose text can be read")]
    PdfInvalid,
    /// The PDF is encrypted.
    #[error("needs a password; save a copy without one")]
    PdfEncrypted,
    /// The PDF holds only pictures.
    #[error("has no searchable text; a scan needs OCR first")]
    PdfWithoutText,
    /// The PDF is no resume.
    #[error("has more than {} pages", protocol::MAX_PAGES)]
    PdfTooManyPages,
    /// The PDF reader passed its bound on time or memory.
    #[error("takes too much time or memory to read")]
    PdfTooCostly,
    /// Core has limits of its own, such as on the length of a line.
    #[error("was refused by Core: {}", .0.message())]
    Refused(career_adapter::check::Envelope),
    /// A folder that was not entered.
    #[error("is more than {} folders deep, and was not searched", walk::MAX_DEPTH)]
    TooDeep,
    /// A root that was searched only in part.
    #[error("has more than {} entries; the rest were not searched", walk::MAX_ENTRIES)]
    TooManyEntries,
    /// A root some of whose files were left out.
    #[error(
        "has {0} more files than fit: {per_root} a root and {total} in all",
        per_root = walk::MAX_FILES_PER_ROOT,
        total = walk::MAX_FILES
    )]
    TooManyFiles(usize),
}

impl Cause {
    /// A stable name for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unreadable(_) | Self::UnreadableSidecar(_) => "unreadable",
            Self::Link => "symbolic_link",
            Self::NotAFile => "not_a_file",
            Self::NotAFolder => "not_a_folder",
            Self::TooLarge(_) => "too_large",
            Self::OtherFormat => "other_format",
            Self::NotText | Self::HasNul => "not_text",
            Self::Blank => "blank",
            Self::TooLong => "too_long",
            Self::AssistedVariant => "assisted_variant",
            Self::InvalidSidecar => "invalid_sidecar",
            Self::NoPdfReader | Self::PdfReaderFailed(_) => "pdf_reader_unavailable",
            Self::PdfInvalid => "pdf_invalid",
            Self::PdfEncrypted => "pdf_encrypted",
            Self::PdfWithoutText => "pdf_without_text",
            Self::PdfTooManyPages => "pdf_too_many_pages",
            Self::PdfTooCostly => "pdf_too_costly",
            Self::Refused(_) => "refused_by_core",
            Self::TooDeep => "too_deep",
            Self::TooManyEntries => "too_many_entries",
            Self::TooManyFiles(_) => "too_many_files",
        }
    }

    /// Whether the system ran out of descriptors, processes or memory, so the file may be good.
    pub(crate) fn is_exhaustion(&self) -> bool {
        match self {
            Self::Unreadable(error) | Self::UnreadableSidecar(error) => is_exhaustion(error),
            Self::PdfReaderFailed(SpawnError::Exhausted(_)) => true,
            _ => false,
        }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut cause = serializer.serialize_struct("Cause", 2)?;
        cause.serialize_field("code", self.code())?;
        cause.serialize_field("message", &self.to_string())?;
        cause.end()
    }
}

/// One file name that is not Unicode must not fail a whole listing.
pub(crate) fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
