use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{ErrorKind, Read},
    path::Path,
};

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::{Error, limits::MIB};

const MAX_JSON_BYTES: usize = 4 * MIB;

/// A file that holds one JSON object. It is read once, so what is parsed is what is fingerprinted.
pub(crate) struct JsonFile(String);

impl JsonFile {
    /// `unusable` is the error for anything that is wrong with the file.
    pub(crate) fn read(path: &Path, unusable: Error) -> Result<Self, Error> {
        let content = read_regular(path, MAX_JSON_BYTES, unusable)?;
        let file = Self(String::from_utf8(content).map_err(|_| unusable)?);
        file.parse::<BTreeMap<String, IgnoredAny>>().map(|_| file).ok_or(unusable)
    }

    /// Like [`read`](Self::read), but an absent file is an empty one.
    pub(crate) fn read_or_empty(path: &Path, unusable: Error) -> Result<Self, Error> {
        if is_absent(path) { Ok(Self(String::new())) } else { Self::read(path, unusable) }
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.json()).ok()
    }

    /// An empty file counts as `{}`, as it does for Pi, which also writes `{}` where it finds none.
    pub(crate) fn json(&self) -> &str {
        match self.0.trim_start_matches('\u{feff}') {
            "" => "{}",
            json => json,
        }
    }
}

/// Whether nothing at all is at `path`, not even a dangling link.
pub(crate) fn is_absent(path: &Path) -> bool {
    fs::symlink_metadata(path).is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

/// The content of a regular file of at most `limit` bytes. A link is not one, nor is a pipe, which
/// would block.
pub(crate) fn read_regular(path: &Path, limit: usize, unusable: Error) -> Result<Vec<u8>, Error> {
    let metadata = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file);
    let size = metadata.map(|it| it.len()).filter(|size| *size <= limit as u64).ok_or(unusable)?;
    let mut content = Vec::with_capacity(size as usize);
    let read = File::open(path).and_then(|file| file.take(size + 1).read_to_end(&mut content));
    let read = read.map_err(|cause| unusable.or_exhausted(&cause))?;
    (read as u64 == size).then_some(content).ok_or(unusable)
}
