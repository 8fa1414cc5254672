use std::path::{Path, PathBuf};

use crate::{Environment, Error, ErrorCode::RuntimeAcquisitionFailed, os};

/// The `npm-cli.js` that was installed with `node`. `PATH` has no say.
pub(super) fn npm_cli(node: &Path, environment: &Environment) -> Result<PathBuf, Error> {
    let mut installed = os::npm_folders(node)
        .into_iter()
        .filter_map(|folder| dunce::canonicalize(folder.join("bin").join("npm-cli.js")).ok())
        .filter(|cli| cli.is_file());
    let mut claims = environment
        .iter()
        .filter(|(name, _)| name.eq_ignore_ascii_case("npm_execpath"))
        .map(|(_, path)| Path::new(path));
    let found = match (claims.next(), claims.next()) {
        (None, _) => installed.next().ok_or("No npm is installed with this Node. Install one."),
        (Some(claim), None) => {
            let claim = dunce::canonicalize(claim).ok().filter(|_| claim.is_absolute());
            installed
                .find(|cli| Some(cli) == claim.as_ref())
                .ok_or("npm_execpath is not this Node's own npm. Unset it.")
        }
        (Some(_), Some(_)) => Err("npm_execpath is set more than once. Unset it."),
    };
    found.map_err(|message| RuntimeAcquisitionFailed.because(message))
}
