use std::collections::BTreeMap;

use career_matrix::Version;
use serde::Serialize;
use serde_json::Value;

use super::json;
use crate::Release;

/// The members of the launcher's `package.json` that we pin. The launcher checks the rest.
#[derive(Serialize)]
struct Pinned<'a> {
    name: &'a str,
    version: &'a Version,
    bin: BTreeMap<&'a str, &'a str>,
    files: &'a [String],
    #[serde(rename = "optionalDependencies")]
    optional_dependencies: BTreeMap<String, &'a Version>,
    career_launcher: LauncherBlock<'a>,
}

#[derive(Serialize)]
struct LauncherBlock<'a> {
    schema_version: &'a str,
    executable: &'a str,
    target_catalog: &'a str,
    platform_packages: Vec<String>,
}

/// Whether `text` is the manifest of `release`'s launcher package.
pub fn manifest(text: &str, release: &Release) -> bool {
    let Release { launcher, version, .. } = release;
    let pinned = Pinned {
        name: &launcher.package,
        version,
        bin: [(launcher.executable.as_str(), launcher.script.as_str())].into(),
        files: &launcher.files,
        optional_dependencies: release.platform_packages().map(|name| (name, version)).collect(),
        career_launcher: LauncherBlock {
            schema_version: &launcher.schema_version,
            executable: &launcher.executable,
            target_catalog: &launcher.target_catalog,
            platform_packages: release.platform_packages().collect(),
        },
    };
    match (serde_json::to_value(pinned), json::parse_without_repeated_keys(text)) {
        (Ok(Value::Object(pinned)), Some(found)) => {
            pinned.iter().all(|(key, value)| found.get(key) == Some(value))
        }
        _ => false,
    }
}
