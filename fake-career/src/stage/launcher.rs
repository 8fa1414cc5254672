use std::collections::BTreeMap;

use career_matrix::{Release, Version};
use serde::Serialize;

#[derive(Serialize)]
struct Manifest<'a> {
    name: &'a str,
    version: &'a Version,
    description: &'a str,
    bin: BTreeMap<&'a str, &'a str>,
    engines: Engines,
    files: &'a [String],
    #[serde(rename = "optionalDependencies", serialize_with = "in_order")]
    optional_dependencies: Vec<(String, &'a Version)>,
    career_launcher: Block<'a>,
}

#[derive(Serialize)]
struct Engines {
    node: &'static str,
}

#[derive(Serialize)]
struct Block<'a> {
    schema_version: &'a str,
    executable: &'a str,
    target_catalog: &'a str,
    platform_packages: Vec<String>,
}

/// The `package.json` of `release`'s launcher, on one line.
pub(crate) fn manifest(release: &Release) -> serde_json::Result<String> {
    let Release { launcher, version, .. } = release;
    serde_json::to_string(&Manifest {
        name: &launcher.package,
        version,
        description: "A stand-in for the launcher",
        bin: [(launcher.executable.as_str(), launcher.script.as_str())].into(),
        engines: Engines { node: ">=22" },
        files: &launcher.files,
        optional_dependencies: release.platform_packages().map(|name| (name, version)).collect(),
        career_launcher: Block {
            schema_version: &launcher.schema_version,
            executable: &launcher.executable,
            target_catalog: &launcher.target_catalog,
            platform_packages: release.platform_packages().collect(),
        },
    })
}

/// The real launcher insists on the order of its optional packages.
fn in_order<S: serde::Serializer>(
    members: &[(String, &Version)],
    to: S,
) -> Result<S::Ok, S::Error> {
    to.collect_map(members.iter().map(|(name, version)| (name, version)))
}
