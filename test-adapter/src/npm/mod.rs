//! Acquires the launcher with npm.
//!
//! Each acquisition has a new private folder for npm's cache, prefix and settings. So two processes
//! never share a cache, and an install that fails is never seen again. The folder is left in
//! `TMPDIR`, which the harness removes with its case.

mod command;
mod locate;

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::command::Npm;
use crate::bug::Bug;
use crate::cancel::Cancel;
use crate::environment::Environment;
use crate::error::{Code, Result};
use crate::process::{Job, Purpose};
use crate::route::Host;

const TIMEOUT: Duration = Duration::from_secs(120);
const FAILED: Code = Code::RuntimeAcquisitionFailed;

/// Gives the `node_modules` folder that npm installed into.
pub(crate) fn acquire(host: &Host, env: &Environment, cancel: &Cancel) -> Result<PathBuf> {
    let node = host.node.as_deref().ok_or(FAILED)?;
    let cli = locate::npm_cli(node, env).ok_or(FAILED)?;
    let folder = private_folder(env).map_err(|_| FAILED)?;

    let npm = Npm { node, cli: &cli, folder: &folder, release: &host.release };
    let mut job = Job::new(Purpose::Npm, npm.command(env));
    job.timeout = Some(TIMEOUT);
    let output = match job.run(cancel) {
        Ok(output) if output.status.success() => output,
        Err(error) if !error.code.is_before_spawn() => return Err(error),
        _ => return Err(FAILED.into()),
    };

    let stdout = str::from_utf8(&output.stdout).map_err(|_| FAILED)?;
    Ok(printed_node_modules(stdout).ok_or(FAILED)?.to_owned())
}

fn private_folder(env: &Environment) -> io::Result<PathBuf> {
    let folder = tempfile::Builder::new()
        .prefix("career-npm-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(env.temp_folder())?
        .keep();
    fs::create_dir(folder.join(command::PROJECT_FOLDER))?;
    Ok(folder)
}

/// The `node_modules` of the one line that is a `PATH` with an install's `.bin` first.
fn printed_node_modules(stdout: &str) -> Option<&Path> {
    let mut lines: Vec<_> = stdout.lines().collect();
    if Bug::NpmOutputSplitAtSpaces.is_on() {
        lines = stdout.split_whitespace().collect();
    }
    let mut found = lines
        .into_iter()
        .filter_map(|line| line.split(':').next())
        .map(Path::new)
        .filter(|entry| entry.is_absolute() && entry.ends_with("node_modules/.bin"));
    match (found.next(), found.next()) {
        (Some(bin), None) => bin.parent(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_one_line_names_the_install() {
        let line = "/a b/node_modules/.bin:/node_modules/.bin:/bin\n";
        let with_banner = format!("> npx\n\n{line}");
        assert_eq!(printed_node_modules(&with_banner), Some(Path::new("/a b/node_modules")));
        assert_eq!(printed_node_modules(&line.repeat(2)), None);
        assert_eq!(printed_node_modules("node_modules/.bin:/bin\n"), None);
    }
}
