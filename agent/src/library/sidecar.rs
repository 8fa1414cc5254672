//! `NAME.pi-career.json`, which marks the resume `NAME.*` beside it as an assisted variant.

use std::path::Path;

use serde::Deserialize;

use super::{Cause, text};

const EXTENSION: &str = "pi-career.json";
const MAX_FILE_BYTES: u64 = 16_384;

/// Other members are not looked at: a flaw in one is no reason to score a variant as an original.
#[derive(Deserialize)]
struct Sidecar {
    schema_version: String,
    kind: String,
}

pub(super) fn is_named_as_one(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(EXTENSION).is_some_and(|stem| stem.ends_with('.'))
}

pub(super) fn is_valid(path: &Path) -> bool {
    read(path).is_some_and(|Sidecar { schema_version, kind }| {
        schema_version == "pi.career.assisted_variant_meta.v1" && kind == "assisted_variant"
    })
}

pub(super) fn check_original(resume: &Path) -> Result<(), Cause> {
    if is_valid(&resume.with_extension(EXTENSION)) { Err(Cause::AssistedVariant) } else { Ok(()) }
}

fn read(path: &Path) -> Option<Sidecar> {
    path.symlink_metadata().ok().filter(|metadata| metadata.is_file())?;
    serde_json::from_str(&text::read_text(path, MAX_FILE_BYTES).ok()?).ok()
}
