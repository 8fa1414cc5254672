//! Acquiring the launcher with npm.
//!
//! npm is isolated instead of being given an address. It sees none of the caller's `npm_config_*`
//! variables, no npmrc, no project and no shared cache, so its built-in default is the registry
//! unless the host names a mirror.

mod cache;
mod locate;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    time::Duration,
};

use process_boundary::{Bounds, Ending, Program, time};

use self::cache::Cache;
use crate::{
    CancellationToken, Environment, Error, ErrorCode, ErrorCode::RuntimeAcquisitionFailed, check,
    host::Host, os,
};

pub(crate) const TIMEOUT: Duration = Duration::from_secs(120);
const STDOUT_BYTES: usize = 8_192;
const STDERR_BYTES: usize = 16_384;

/// A package that npm has installed and nobody has checked.
pub(crate) struct Acquired {
    pub(crate) package: PathBuf,
    cache: Cache,
}

impl Acquired {
    /// Has the next acquisition start afresh, since npm never verifies what it has once installed.
    pub(crate) fn discard(self) {
        self.cache.distrust();
    }
}

pub(crate) async fn acquire(
    node: &Path,
    host: &Host,
    environment: &Environment,
    cancel: &CancellationToken,
) -> Result<Acquired, Error> {
    let bounds = Bounds::within(TIMEOUT).stdout(STDOUT_BYTES).stderr(STDERR_BYTES);
    let cli = locate::npm_cli(node, environment)?;
    let shell =
        os::Shell::pinned(environment).map_err(|flaw| RuntimeAcquisitionFailed.because(flaw))?;
    let cache = Cache::open(host, environment)?;
    let _turn = tokio::select! {
        biased;
        () = cancel.cancelled() => return Err(ErrorCode::Cancelled.into()),
        turn = time::timeout(TIMEOUT, cache.take_turn()) => turn.map_err(|_| ErrorCode::Timeout)??,
    };

    let allowed = [Environment::SYSTEM, Environment::LOCALE, Environment::NETWORK];
    let mirror = host.mirror.clone().transpose();
    let mirror =
        mirror.map_err(|_| RuntimeAcquisitionFailed.because(crate::InvalidMirror::MESSAGE))?;
    let login = mirror.and_then(|mirror| mirror.npm_login(environment));
    let mut environment = environment.allowing(allowed.into_iter().flatten());
    if let Some((name, secret)) = login {
        environment = environment.with(name, secret);
    }
    let child = Program::new(node)
        .arg(cli)
        .args(arguments(host, &cache, &shell))
        .env(&shell.environment(environment, node))
        .current_dir(cache.empty_folder())
        .spawn()
        .map_err(|error| match error {
            _ if error.is_host_fault() => error.into(),
            _ => RuntimeAcquisitionFailed.because("Node could not be started to run npm."),
        })?;
    let outcome = child.run(&[], bounds, cancel).await;
    let modules = match outcome.ending {
        Ending::Stopped(stop) => return Err(stop.into()),
        Ending::Exited(0) => check::npm_output(&outcome.stdout),
        Ending::Exited(_) | Ending::Signalled => None,
    };
    let Some(modules) = modules else {
        // A whole cache needs no network, so this one may be the cause.
        cache.distrust();
        return Err(RuntimeAcquisitionFailed.into());
    };
    cache.trust()?;
    Ok(Acquired { package: modules.join(&host.release.launcher.package), cache })
}

fn arguments(host: &Host, cache: &Cache, shell: &os::Shell) -> Vec<OsString> {
    let package = &host.release.launcher.package;
    let mut arguments: Vec<OsString> = [
        "exec",
        "--yes",
        "--ignore-scripts",
        "--include=optional",
        "--node-options=",
        // The version is exact, so once it is installed there is nothing to ask the registry.
        "--prefer-offline",
        // These three remove every request but those for the package.
        "--no-audit",
        "--no-fund",
        "--no-update-notifier",
        &format!("--package={package}@{}", host.release.version),
        &format!("--call={}", os::Shell::PRINT_PATH),
    ]
    .map(OsString::from)
    .into();
    let empty = cache.empty_folder();
    let paths = [
        ("--script-shell=", shell.path().to_owned()),
        ("--cache=", cache.npm_folder()),
        // Neither exists. They differ because npm refuses to load one file twice.
        ("--userconfig=", empty.join("user.npmrc")),
        ("--globalconfig=", empty.join("global.npmrc")),
        ("--prefix=", empty),
    ];
    arguments
        .extend(paths.map(|(flag, path)| OsString::from_iter([flag.as_ref(), path.as_os_str()])));
    if let Some(Ok(url)) = &host.mirror {
        arguments.push(format!("--registry={url}").into());
        let scope = package.split_once('/').map(|(scope, _)| scope);
        arguments.extend(scope.map(|scope| format!("--{scope}:registry={url}").into()));
    }
    arguments
}
