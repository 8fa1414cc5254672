use std::{
    io,
    path::{Path, PathBuf},
};

use process_boundary::{SpawnError, is_exhaustion};
use serde::{Serialize, Serializer, ser::SerializeStruct};

use super::{Format, format::OtherFormat, limits};

/// A file or folder that could not be used, and why.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("{} {cause}", path.display())]
pub struct Notice {
    /// Where it is.
    #[serde(serialize_with = "serialize_path_lossily")]
    pub path: PathBuf,
    /// What is wrong with it.
    #[serde(flatten)]
    pub cause: Cause,
}

/// Why a file or folder cannot be used. Serialises as a stable `code` and a `message`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system could not open or read it.
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    /// It is a symbolic link, which could lead out of the library.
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
    /// A document in a format that is not read, such as `.rtf` or `.html`.
    #[error("is not plain text, Markdown, PDF or .docx; export it as one of those")]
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
    #[error("has more than {} characters", limits::MAX_CHARACTERS)]
    TooLong,
    /// A model helped to write it, so it must not be scored as the person's own.
    #[error("is marked as an assisted variant, not an original")]
    AssistedVariant,
    /// It has no mark of its own, but its folder is one in which pi-career saves variants.
    #[error("is in a folder of assisted variants; move it out if it is an original")]
    InVariantsFolder,
    /// The `.pi-career.json` file beside it is not a mark of a known kind.
    #[error(
        "has a variant mark that is not understood; if it is an original, remove the \
         .pi-career.json file beside it"
    )]
    InvalidSidecar,
    /// The system could not read the `.pi-career.json` file beside it.
    #[error("has a variant mark that cannot be read: {0}")]
    UnreadableSidecar(io::Error),
    /// The host named no program to read PDF and Word files.
    #[error("is a {}, and this host has no reader for it", .0.noun())]
    NoReader(Format),
    /// The child process that reads PDF and Word files did not start.
    #[error("needs the {} reader, which did not start: {}", .0.noun(), .1)]
    ReaderNotStarted(Format, SpawnError),
    /// That process ended for a reason that is not in the file.
    #[error(
        "needs the {} reader, which ended early; the system may be short of memory or descriptors",
        .0.noun()
    )]
    ReaderStopped(Format),
    /// The PDF or Word file could not be parsed.
    #[error("is damaged, or is not a {} whose text can be read", .0.noun())]
    Invalid(Format),
    /// The PDF or Word file is encrypted.
    #[error("needs a password; save a copy without one")]
    Encrypted(Format),
    /// The reader passed its limit on time or memory.
    #[error("takes too much time or memory to read")]
    TooCostly(Format),
    /// The PDF draws a glyph in its text, and does not say which character that is.
    #[error(
        "has a glyph with no mapping to a character, so some words cannot be read; export it \
         again with another font, or without ligatures"
    )]
    PdfUnmappedGlyph,
    /// The PDF holds only pictures.
    #[error("has no searchable text; a scan needs OCR first")]
    PdfWithoutText,
    /// The PDF has more pages than are read.
    #[error("has more than {} pages", limits::MAX_PDF_PAGES)]
    PdfTooManyPages,
    /// Core has limits of its own, such as on the length of a line.
    #[error("was refused by Core: {}", .0.message())]
    Refused(career_adapter::check::Envelope),
    /// A folder that was not entered.
    #[error("is more than {} folders deep, and was not searched", limits::MAX_DEPTH)]
    TooDeep,
    /// A root that was searched only in part.
    #[error("has more than {} entries; the rest were not searched", limits::MAX_ENTRIES)]
    TooManyEntries,
    /// A root some of whose files were left out.
    #[error(
        "has {0} more files than fit: {per_root} a root and {total} in all",
        per_root = limits::MAX_FILES_PER_ROOT,
        total = limits::MAX_FILES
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
            Self::AssistedVariant | Self::InVariantsFolder => "assisted_variant",
            Self::InvalidSidecar => "invalid_sidecar",
            Self::NoReader(format)
            | Self::ReaderNotStarted(format, _)
            | Self::ReaderStopped(format) => match format {
                Format::Docx => "docx_reader_unavailable",
                _ => "pdf_reader_unavailable",
            },
            Self::Invalid(Format::Docx) => "docx_invalid",
            Self::Invalid(_) => "pdf_invalid",
            Self::Encrypted(Format::Docx) => "docx_encrypted",
            Self::Encrypted(_) => "pdf_encrypted",
            Self::TooCostly(Format::Docx) => "docx_too_costly",
            Self::TooCostly(_) => "pdf_too_costly",
            Self::PdfUnmappedGlyph => "pdf_unmapped_glyph",
            Self::PdfWithoutText => "pdf_without_text",
            Self::PdfTooManyPages => "pdf_too_many_pages",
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
            Self::ReaderNotStarted(_, error) => error.is_host_fault(),
            Self::ReaderStopped(_) => true,
            _ => false,
        }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}

impl From<OtherFormat> for Cause {
    fn from(_: OtherFormat) -> Self {
        Self::OtherFormat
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

/// Replaces what is not Unicode, so that one such file name does not fail a whole listing.
pub(crate) fn serialize_path_lossily<S: Serializer>(
    path: &Path,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
