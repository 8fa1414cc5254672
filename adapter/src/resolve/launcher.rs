use std::{
    env, fs,
    path::{Path, PathBuf},
};

use super::{
    Evidence,
    route::{Candidate, CoreSource, WatchedFile},
};
use crate::{Error, ErrorCode, Release, check, config::Location};

const MAX_MANIFEST_BYTES: u64 = 32_768;
const MAX_SCRIPT_BYTES: u64 = 65_536;

/// A launcher package whose manifest and script are valid. The launcher checks its own binary.
pub(super) struct Launcher {
    manifest: WatchedFile,
    script: WatchedFile,
}

impl Launcher {
    /// The launcher under the host's package root.
    pub(super) fn package_local(
        root: &Location,
        release: &Release,
        evidence: &mut Evidence,
    ) -> Result<Self, Error> {
        let installed = |root: &Path| {
            let package = root.join("node_modules").join(&release.launcher.package);
            package.is_dir().then_some(package)
        };
        let package = match root {
            Location::At(root) => installed(root),
            Location::Search => {
                env::current_exe().ok().and_then(|ours| ours.ancestors().find_map(installed))
            }
            Location::Nowhere => None,
        };
        let package = package.ok_or("No launcher package is installed under the package root.");
        package
            .and_then(|package| Self::inspect(&package, release, evidence))
            .map_err(|message| ErrorCode::RuntimeUnavailable.because(message))
    }

    /// The launcher in the folder `package`, or what is wrong with it.
    pub(super) fn inspect(
        package: &Path,
        release: &Release,
        evidence: &mut Evidence,
    ) -> Result<Self, &'static str> {
        evidence.path = Some(package.to_owned());
        // The files are watched before they are read, so that a change at any later moment shows.
        let manifest = WatchedFile::new(for_node(&package.join("package.json")));
        let script = WatchedFile::new(for_node(&package.join(&release.launcher.script)));
        if !is_plain_file(&manifest.path, MAX_MANIFEST_BYTES) {
            Err("The launcher's manifest is missing, a link or too large. Reinstall it.")
        } else if !fs::read_to_string(&manifest.path)
            .inspect(|text| evidence.note_version(text))
            .is_ok_and(|text| check::manifest(&text, release))
        {
            Err("The launcher's manifest is not the expected release's. Install that release.")
        } else if !is_plain_file(&script.path, MAX_SCRIPT_BYTES) {
            Err("The launcher's script is missing, a link or too large. Reinstall it.")
        } else if !process_boundary::is_executable(&script.path) {
            Err("The launcher's script is not executable. Reinstall it.")
        } else {
            Ok(Self { manifest, script })
        }
    }

    pub(super) fn run_by(self, node: PathBuf, source: CoreSource) -> Candidate {
        Candidate::launcher(source, node, self.script, self.manifest)
    }
}

/// Makes a path absolute, so that it cannot be read as an option, and drops the `\\?\` that Node
/// cannot run.
fn for_node(path: &Path) -> PathBuf {
    let path: PathBuf = path.components().collect();
    dunce::simplified(&std::path::absolute(&path).unwrap_or(path)).to_owned()
}

fn is_plain_file(path: &Path, max_bytes: u64) -> bool {
    fs::symlink_metadata(path).is_ok_and(|file| file.is_file() && file.len() <= max_bytes)
}
