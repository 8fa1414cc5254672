use std::{fs::File, io::Read, path::Path};

use super::Cause;

/// The bytes of a file that may have at most `limit` of them.
pub(super) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Cause> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > limit {
        return Err(Cause::TooLarge(limit));
    }
    // The size says nothing of a pipe, or of a file that is growing.
    read_stream(file, size as usize, limit)
}

pub(super) fn read_stream(
    stream: impl Read,
    expected: usize,
    limit: u64,
) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::with_capacity(expected);
    let read = stream.take(limit + 1).read_to_end(&mut bytes)?;
    if read as u64 > limit { Err(Cause::TooLarge(limit)) } else { Ok(bytes) }
}

/// UTF-8, or whatever a byte order mark says.
pub(super) fn decode(bytes: &[u8]) -> Result<String, Cause> {
    match encoding_rs::UTF_8.decode(bytes) {
        (_, _, true) => Err(Cause::NotText),
        (text, ..) if text.contains('\0') => Err(Cause::HasNul),
        (text, ..) => Ok(text.into_owned()),
    }
}

pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String, Cause> {
    decode(&read(path, limit)?)
}
