//! Checks an installed launcher package, and makes a route of it.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::fingerprint::Fingerprint;
use super::{Host, Route, Source};
use crate::bug::{self, Bug};
use crate::release::Release;
use crate::{json, os};

const MAX_MANIFEST_BYTES: u64 = 32_768;
const MAX_SCRIPT_BYTES: u64 = 65_536;

/// The route through the launcher in `node_modules`, if there is a valid one.
pub(super) fn route(source: Source, node_modules: &Path, host: &Host) -> Option<Route> {
    let node = host.node.as_ref()?;
    let package = node_modules.join(&host.release.launcher.package);
    let manifest = package.join("package.json");
    let script = package.join(&host.release.launcher.script);
    let fingerprints = [node, &manifest, &script].map(|path| Fingerprint::take(path)).into();

    let is_trusted = Bug::AcquiredManifestUnchecked.is_on() && source == Source::Acquired;
    let is_valid = is_small_file(&script, MAX_SCRIPT_BYTES)
        && os::may_execute(&script)
        && is_small_file(&manifest, MAX_MANIFEST_BYTES)
        && (is_trusted || has_pinned_fields(&fs::read_to_string(&manifest).ok()?, &host.release));
    let program = node.clone();
    is_valid.then_some(Route { source, program, script: Some(script), fingerprints })
}

/// Whether `path` is a regular file, and no link, of 1 to `limit` bytes.
fn is_small_file(path: &Path, limit: u64) -> bool {
    fs::symlink_metadata(path).is_ok_and(|file| file.is_file() && (1..=limit).contains(&file.len()))
}

fn has_pinned_fields(manifest: &str, release: &Release) -> bool {
    let pinned = pinned_fields(release);
    let mut found = json::parse_with_unique_keys(manifest);
    if Bug::ManifestKeysIgnoreCase.is_on() {
        found = found.and_then(|_| bug::text::fields_in_any_case(manifest, &pinned));
    }
    let mut fields = pinned.as_object().into_iter().flatten();
    found.is_some_and(|found| fields.all(|(name, value)| found[name] == *value))
}

fn pinned_fields(release: &Release) -> Value {
    let Release { version, targets, launcher, .. } = release;
    let packages: Vec<_> =
        targets.iter().map(|target| format!("{}-{target}", launcher.package)).collect();
    let lockstep: Map<_, _> = packages.iter().map(|name| (name.clone(), json!(version))).collect();
    json!({
        "name": launcher.package,
        "version": version,
        "bin": { &launcher.executable: launcher.script },
        "files": launcher.files,
        "optionalDependencies": lockstep,
        "career_launcher": {
            "schema_version": launcher.schema_version,
            "executable": launcher.executable,
            "target_catalog": launcher.target_catalog,
            "platform_packages": packages,
        },
    })
}
