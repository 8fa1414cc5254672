use std::path::{Path, PathBuf};

use crate::{Environment, Error, ErrorCode::RuntimeAcquisitionFailed, os};

/// The `npm-cli.js` that was installed with `node`. `PATH` is not searched.
pub(super) fn npm_cli(node: &Path, environment: &Environment) -> Result<PathBuf, Error> {
    let mut installed = os::npm_folders(node)
        .into_iter()
        .filter_map(|folder| dunce::canonicalize(folder.join("bin").join("npm-cli.js")).ok())
        .filter(|cli| cli.is_file());
    let mut exec_paths = environment
        .iter()
        .filter(|(name, _)| name.eq_ignore_ascii_case("npm_execpath"))
        .map(|(_, path)| Path::new(path));
    let found = match (exec_paths.next(), exec_paths.next()) {
        (None, _) => installed.next().ok_or("No npm is installed with this Node. Install one."),
        (Some(named), None) => {
            let named = dunce::canonicalize(named).ok().filter(|_| named.is_absolute());
            installed
                .find(|cli| Some(cli) == named.as_ref())
                .ok_or("npm_execpath is not this Node's own npm. Unset it.")
        }
        (Some(_), Some(_)) => Err("npm_execpath is set more than once. Unset it."),
    };
    found.map_err(|message| RuntimeAcquisitionFailed.because(message))
}
