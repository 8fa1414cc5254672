//! Faulty code that writes a document to a file.

use std::fs::File;
use std::io::{Seek, Write};

use tempfile::NamedTempFile;

use crate::environment::Environment;

/// A file that holds `document`, and is removed when it is dropped.
pub(crate) fn named_copy(document: &str, environment: &Environment) -> Option<NamedTempFile> {
    let mut file = NamedTempFile::new_in(environment.temp_folder()).ok()?;
    file.write_all(document.as_bytes()).ok()?;
    file.rewind().ok()?;
    Some(file)
}

/// An open file that holds `document` and no longer has a name.
pub(crate) fn unlinked_copy(document: &str, environment: &Environment) -> Option<File> {
    named_copy(document, environment).map(NamedTempFile::into_file)
}
