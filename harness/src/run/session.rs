use std::{
    env,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use career_matrix::Release;
use process_boundary::CancellationToken;
use tempfile::TempDir;

use super::Options;
use crate::{
    adapter_case::Setting,
    core_under_test::CoreUnderTest,
    driver::{Connection, DriverCommand},
    host::Host,
    known_failures::KnownFailures,
    protocol::Hello,
    text::excerpt,
};

/// How long a driver may take to say hello, to read a line or to exit. Many start at once, and
/// some must compile themselves first.
const DRIVER_PATIENCE: Duration = Duration::from_secs(20);

/// What every case of a run shares. Dropping it removes all that the run put on disk.
pub(crate) struct Session {
    pub(crate) options: Options,
    pub(crate) core: CoreUnderTest,
    pub(crate) hello: Hello,
    pub(crate) setting: Setting,
    pub(crate) known_failures: KnownFailures,
    pub(crate) interrupted: CancellationToken,
    driver: DriverCommand,
    folder: TempDir,
    names: AtomicUsize,
}

impl Session {
    /// Opens the Core and shakes hands with the driver, which settles the release.
    pub(crate) fn open(options: Options, interrupted: CancellationToken) -> Result<Self> {
        let opening = Self::negotiate(options, interrupted.clone());
        super::runtime()?
            .block_on(interrupted.run_until_cancelled(opening))
            .context("interrupted")?
    }

    async fn negotiate(options: Options, interrupted: CancellationToken) -> Result<Self> {
        let driver = match &options.adapter {
            Some(line) => DriverCommand::from_words(&DriverCommand::split(line)?)?,
            None => DriverCommand::built_in()?,
        };
        let folder = tempfile::Builder::new()
            .prefix("career-conformance-")
            .tempdir()
            .with_context(|| {
                format!(
                    "cannot make a folder in {}; set TMPDIR to a writable one",
                    env::temp_dir().display()
                )
            })?;
        let core = CoreUnderTest::open(&options.core, &interrupted).await?;
        let mut setting = setting(&options, &core)?;

        let mut connection = Connection::spawn(&driver, setting.scaled(DRIVER_PATIENCE))?;
        let hello = connection.greet(setting.start(&folder.path().join("handshake"))?).await?;
        connection.close(true).await.1?;

        let asked = &setting.release.version;
        if hello.release != asked.to_string() {
            let is_free = options.release.is_none() && core.version().is_none();
            let accepted =
                hello.release.parse().ok().as_ref().and_then(Release::known).filter(|_| is_free);
            let Some(accepted) = accepted else {
                bail!(
                    "the run is for Core {asked}, but the adapter accepts only {}",
                    excerpt(&hello.release)
                );
            };
            setting.release = accepted;
        }
        let target = Host::here().target_key();
        let known_failures =
            KnownFailures::load(options.known_failures.as_deref(), &setting.release, target)?;
        Ok(Self {
            known_failures,
            options,
            core,
            hello,
            setting,
            interrupted,
            driver,
            folder,
            names: AtomicUsize::new(0),
        })
    }

    pub(crate) fn spawn_driver(&self) -> Result<Connection> {
        Connection::spawn(&self.driver, self.setting.scaled(DRIVER_PATIENCE))
    }

    /// A path in the run's own folder that nothing has used.
    pub(crate) fn fresh_path(&self) -> PathBuf {
        self.folder.path().join(self.names.fetch_add(1, Relaxed).to_string())
    }
}

fn setting(options: &Options, core: &CoreUnderTest) -> Result<Setting> {
    let named = options.release.clone().or(core.version().map(ToString::to_string));
    let release = named.as_deref().map(Release::select).transpose()?.unwrap_or_default();
    if let Some(version) = core.version() {
        ensure!(
            *version == release.version,
            "the Core is {version}, but the release is {}",
            release.version
        );
    }
    let release_file = named.as_deref().map(Path::new).filter(|path| path.is_file());
    Ok(Setting {
        release,
        release_file: release_file.map(std::path::absolute).transpose()?,
        real_core: core.executable().map(PathBuf::from),
        time_scale: options.time_scale,
    })
}
