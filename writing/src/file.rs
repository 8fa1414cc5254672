use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{ErrorKind, Read},
    path::Path,
};

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::limits::MIB;

const MAX_JSON_BYTES: usize = 4 * MIB;

/// A file that holds one JSON object. It is read once, so what is parsed is what is fingerprinted.
pub(crate) struct JsonFile(String);

impl JsonFile {
    pub(crate) fn read(path: &Path) -> Option<Self> {
        let text = String::from_utf8(read_regular(path, MAX_JSON_BYTES)?).ok()?;
        let file = Self(text);
        file.parse::<BTreeMap<String, IgnoredAny>>().map(|_| file)
    }

    /// Like [`read`](Self::read), but an absent file is an empty one.
    pub(crate) fn read_or_empty(path: &Path) -> Option<Self> {
        if is_absent(path) { Some(Self(String::new())) } else { Self::read(path) }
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
pub(crate) fn read_regular(path: &Path, limit: usize) -> Option<Vec<u8>> {
    let metadata = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    let size = usize::try_from(metadata.len()).ok().filter(|size| *size <= limit)?;
    let mut content = Vec::with_capacity(size);
    File::open(path).ok()?.take(metadata.len() + 1).read_to_end(&mut content).ok()?;
    (content.len() == size).then_some(content)
}
