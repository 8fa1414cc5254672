//! `NAME.pi-career.json`, which marks the resume `NAME.*` beside it as an assisted variant.

use std::path::Path;

use serde::Deserialize;

use super::{Cause, text};

const EXTENSION: &str = "pi-career.json";
const MAX_FILE_BYTES: u64 = 16_384;

/// Other members are not looked at: a flaw in one is no reason to score a variant as an original.
/// A tagged enum would parse them all.
#[derive(Deserialize)]
struct Sidecar {
    schema_version: Schema,
    kind: Kind,
}

#[derive(Deserialize)]
enum Schema {
    #[serde(rename = "pi.career.assisted_variant_meta.v1")]
    V1,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    AssistedVariant,
}

/// Whether `path` is named as a sidecar, yet marks nothing.
pub(super) fn is_invalid(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(EXTENSION).is_some_and(|stem| stem.ends_with('.')) && check(path).is_ok()
}

pub(super) fn check_original(resume: &Path) -> Result<(), Cause> {
    check(&resume.with_extension(EXTENSION))
}

fn check(sidecar: &Path) -> Result<(), Cause> {
    if sidecar.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
        judge(text::read_text(sidecar, MAX_FILE_BYTES))
    } else {
        Ok(())
    }
}

/// Fails if the sidecar marks a variant, or may do so.
fn judge(sidecar: Result<String, Cause>) -> Result<(), Cause> {
    match sidecar.map(|json| serde_json::from_str(&json)) {
        Ok(Ok(Sidecar { schema_version: Schema::V1, kind: Kind::AssistedVariant })) => {
            Err(Cause::AssistedVariant)
        }
        Err(Cause::Unreadable(error)) => Err(Cause::UnreadableSidecar(error)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn a_mark_that_cannot_be_read_makes_no_original() {
        let denied = io::Error::from(io::ErrorKind::PermissionDenied);
        assert!(matches!(judge(Err(denied.into())), Err(Cause::UnreadableSidecar(_))));
    }
}
