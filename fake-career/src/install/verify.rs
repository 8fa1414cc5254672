//! The launcher's checks of its install, in the real one's order and with its codes.

use std::{fs, path::Path};

use career_matrix::{Release, Target};
use serde_json::Value;

use super::native;
use crate::{ProcessOutput, os, stage};

/// A code without its `CAREER_NPM_` prefix.
type Verified<T = ()> = Result<T, &'static str>;

/// Members that must be as they were installed, and the code for each.
type Rules = [(&'static str, &'static str)];

const MANIFEST: &Rules = &[
    ("/name", "PLATFORM_PACKAGE_MISMATCH"),
    ("/version", "VERSION_MISMATCH"),
    ("/os", "TARGET_MISMATCH"),
    ("/cpu", "TARGET_MISMATCH"),
    ("/libc", "TARGET_MISMATCH"),
    ("/scripts", "PLATFORM_MANIFEST_INVALID"),
];

const PROVENANCE: &Rules = &[
    ("/schema_version", "PROVENANCE_INVALID"),
    ("/package/version", "VERSION_MISMATCH"),
    ("/package/rust_target", "PROVENANCE_TARGET_MISMATCH"),
    ("/package", "PROVENANCE_PACKAGE_MISMATCH"),
    ("/source/git_dirty", "DIRTY_PROVENANCE"),
];

/// What the launcher whose script is `script` says instead of running Core, if anything.
pub(crate) fn refusal(script: &Path, release: &Release, target: &str) -> Option<ProcessOutput> {
    let code = verify(script, release, target).err()?;
    Some(ProcessOutput::failure(&format!(
        "career npm launcher [CAREER_NPM_{code}]: The installed package failed this check."
    )))
}

fn verify(script: &Path, release: &Release, target: &str) -> Verified {
    let target = Target::named(target).ok_or("UNSUPPORTED_PLATFORM")?;
    let depth = Path::new(&release.launcher.script).components().count();
    let launcher = script.ancestors().nth(depth).ok_or("LAUNCHER_MANIFEST_INVALID")?;
    let text = |name: &str| fs::read_to_string(launcher.join(name)).ok();
    let is_intact = text(&release.launcher.target_catalog) == Some(native::target_catalog(release))
        && text("package.json") == stage::launcher_manifest(release).ok();
    require(is_intact, "LAUNCHER_MANIFEST_INVALID")?;

    let name = release.platform_package(&target.key);
    let mut places = launcher.ancestors().map(|folder| folder.join("node_modules").join(&name));
    let package = places.find(|folder| folder.is_dir()).ok_or("PLATFORM_PACKAGE_MISSING")?;
    let manifest = read_json(
        &package.join("package.json"),
        "PLATFORM_PACKAGE_MISSING",
        "PLATFORM_PACKAGE_MISSING",
    )?;
    compare(&manifest, &native::manifest(release, target), MANIFEST)?;

    let path = package.join(target.native().binary_file);
    let provenance =
        read_json(&package.join("provenance.json"), "PROVENANCE_MISSING", "PROVENANCE_INVALID")?;
    let binary = fs::read(&path).unwrap_or_default();
    let expected = native::provenance(release, target, &binary);
    let members = |document: &Value| document.as_object().map(|members| members.len());
    require(members(&provenance) == members(&expected), "PROVENANCE_INVALID")?;
    compare(&provenance, &expected, PROVENANCE)?;

    let metadata = fs::symlink_metadata(&path).map_err(|_| "BINARY_MISSING")?;
    require(metadata.is_file(), "BINARY_TYPE_INVALID")?;
    require(os::mode(&metadata).is_none_or(|mode| mode == 0o755), "BINARY_MODE_MISMATCH")?;
    compare(&provenance, &expected, &[("/executable/size_bytes", "BINARY_SIZE_MISMATCH")])?;
    require(
        binary.starts_with(&native::executable_header(target)[..native::HEADER_BYTES]),
        "BINARY_TYPE_MISMATCH",
    )?;
    compare(&provenance, &expected, &[("/executable/sha256", "BINARY_HASH_MISMATCH")])
}

fn require(holds: bool, code: &'static str) -> Verified {
    if holds { Ok(()) } else { Err(code) }
}

fn read_json(path: &Path, missing: &'static str, invalid: &'static str) -> Verified<Value> {
    serde_json::from_slice(&fs::read(path).map_err(|_| missing)?).map_err(|_| invalid)
}

fn compare(seen: &Value, expected: &Value, rules: &Rules) -> Verified {
    rules.iter().try_for_each(|(pointer, code)| {
        require(seen.pointer(pointer) == expected.pointer(pointer), code)
    })
}
