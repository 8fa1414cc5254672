//! The library's limits. When one is exceeded, the message names it.

/// The most characters that a document's text may have. Core accepts no more.
pub(super) const MAX_CHARACTERS: usize = 50_000;
/// The largest text or Markdown file that is read.
pub(super) const MAX_TEXT_FILE_BYTES: u64 = 256 * 1024;
pub(super) const MAX_PDF_PAGES: usize = 20;
/// How many folders deep a root is searched.
pub(super) const MAX_DEPTH: usize = 8;
/// How many of a root's files and folders are looked at.
pub(super) const MAX_ENTRIES: usize = 10_000;
pub(super) const MAX_FILES_PER_ROOT: usize = 500;
pub(super) const MAX_FILES: usize = 2_000;
