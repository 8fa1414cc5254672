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

use process_boundary::{Bounds, Ending, Program, Stop, time};

use self::cache::Cache;
use crate::{
    CancellationToken, Environment, Error, ErrorCode, ErrorCode::RuntimeAcquisitionFailed,
    InvalidMirror, Mirror, Release, check, config::Config, os,
};

pub(crate) const TIMEOUT: Duration = Duration::from_secs(120);
const STDOUT_BYTES: usize = 8_192;
const STDERR_BYTES: usize = 16_384;
const TOO_SLOW: &str = "npm did not supply Career Core within two minutes. Check the network, or name a mirror with --registry.";

/// A package that npm has installed and nobody has checked.
pub(crate) struct Acquired {
    pub(crate) package: PathBuf,
    /// Whether an earlier run installed it, so that a fresh install might differ.
    pub(crate) was_cached: bool,
    /// Whether its files have changed since then, or npm left out the native package, which it does
    /// silently if it cannot get it.
    is_damaged: bool,
    cache: Cache,
}

impl Acquired {
    /// Has the next acquisition start afresh, since npm never verifies what it has once installed.
    pub(crate) fn discard(&self) {
        self.cache.invalidate();
    }
}

/// Has npm install the release, or find it in the cache. A cached install that is damaged is replaced.
pub(crate) async fn acquire(
    node: &Path,
    config: &Config,
    environment: &Environment,
    cancel: &CancellationToken,
) -> Result<Acquired, Error> {
    let acquired = run_npm(node, config, environment, cancel).await?;
    if acquired.was_cached && acquired.is_damaged {
        acquired.discard();
        return run_npm(node, config, environment, cancel).await;
    }
    Ok(acquired)
}

async fn run_npm(
    node: &Path,
    config: &Config,
    environment: &Environment,
    cancel: &CancellationToken,
) -> Result<Acquired, Error> {
    let failed = |message| RuntimeAcquisitionFailed.because(message);
    let release = &config.release;
    let mirror = config.mirror.clone().transpose().map_err(|_| failed(InvalidMirror::MESSAGE))?;
    let cli = locate::npm_cli(node, environment)?;
    let shell = os::Shell::pinned(environment).map_err(failed)?;
    let cache = Cache::open(release, mirror.as_ref(), environment)?;
    let bounds = Bounds::within(TIMEOUT).stdout(STDOUT_BYTES).stderr(STDERR_BYTES);
    let lock = cancel.run_until_cancelled(time::timeout(TIMEOUT, cache.lock())).await;
    let _lock =
        lock.ok_or(ErrorCode::Cancelled)?.map_err(|_| ErrorCode::Timeout.because(TOO_SLOW))??;
    let earlier_digest = cache.digest();

    let login = mirror.as_ref().and_then(|mirror| mirror.npm_login(environment));
    let allowed = [Environment::SYSTEM, Environment::LOCALE, Environment::NETWORK];
    let child = Program::new(node)
        .arg(cli)
        .args(npm_arguments(release, mirror.as_ref(), &cache, &shell))
        .env(&shell.environment(environment.allowing(allowed.into_iter().flatten()), node))
        .env(&login.iter().cloned().collect())
        .current_dir(cache.empty_folder())
        .spawn()
        .map_err(|error| match error {
            _ if error.is_host_fault() => error.into(),
            _ => failed("Node could not be started to run npm."),
        })?;
    let outcome = child.run(&[], bounds, cancel).await;
    let modules = match outcome.ending {
        Ending::Stopped(Stop::TimedOut) => return Err(ErrorCode::Timeout.because(TOO_SLOW)),
        Ending::Stopped(stop) => return Err(stop.into()),
        Ending::Exited(0) => check::npm_output(&outcome.stdout),
        Ending::Exited(_) | Ending::Signalled => None,
    };
    let Some(modules) = modules else {
        // A complete cache needs no network, so this one may be the cause.
        cache.invalidate();
        let cause = check::npm_failure(&outcome.stderr, login.is_some());
        return Err(cause.map_or(RuntimeAcquisitionFailed.into(), failed));
    };

    let package = modules.join(&release.launcher.package);
    let native = release.platform_packages().map(|name| modules.join(name));
    let native: Vec<_> = native.filter(|folder| folder.is_dir()).collect();
    let mut programs = vec![package.join(&release.launcher.script)];
    programs.extend(native.iter().map(|folder| folder.join(&release.launcher.executable)));
    programs.iter().try_for_each(|program| cache.undo_umask(program))?;

    let folders = native.iter().chain([&package]);
    let digest = cache::digest_of(folders, &programs);
    let was_cached = earlier_digest.is_some() && modules.starts_with(cache.npm_folder());
    let is_damaged = native.is_empty() || earlier_digest.as_ref().is_some_and(|it| *it != digest);
    if earlier_digest.is_none() {
        cache.mark_complete(&digest)?;
    }
    Ok(Acquired { package, was_cached, is_damaged, cache })
}

fn npm_arguments(
    release: &Release,
    mirror: Option<&Mirror>,
    cache: &Cache,
    shell: &os::Shell,
) -> Vec<OsString> {
    let package = &release.launcher.package;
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
        &format!("--package={package}@{}", release.version),
        &format!("--call={}", os::Shell::PRINT_PATH),
    ]
    .map(OsString::from)
    .into();
    let empty = cache.empty_folder();
    let paths = [
        ("--script-shell=", shell.path().to_owned()),
        ("--cache=", cache.npm_folder()),
        // Neither file exists. They differ because npm refuses to load one file twice.
        ("--userconfig=", empty.join("user.npmrc")),
        ("--globalconfig=", empty.join("global.npmrc")),
        ("--prefix=", empty),
    ];
    arguments
        .extend(paths.map(|(flag, path)| OsString::from_iter([flag.as_ref(), path.as_os_str()])));
    if let Some(url) = mirror {
        arguments.push(format!("--registry={url}").into());
        let scope = package.split_once('/').map(|(scope, _)| scope);
        arguments.extend(scope.map(|scope| format!("--{scope}:registry={url}").into()));
    }
    arguments
}
