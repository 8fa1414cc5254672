use std::{
    env,
    num::NonZero,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use anyhow::{Context, Result, bail, ensure};
use career_cases::Suite;
use career_matrix::Release;
use process_boundary::CancellationToken;

use super::{Options, calibration::Pace, unknown_names};
use crate::{
    check::{adapter::RunConfig, core::CoreContext},
    host::Host,
    os,
    protocol::Hello,
    run::known_failures::KnownFailures,
    subject::core::{Core, CoreChoice, CoreOpener},
    subject::driver::{Connection, DriverCommand},
    temp::TempFolder,
    text::excerpt,
};

/// A driver inherits our limit. With less, its adapter would be blamed for running out.
const LEAST_OPEN_FILES: u64 = 64;

/// What every case of a run shares. Dropping it removes all that the run put on disk.
pub(crate) struct RunContext {
    pub(crate) options: Options,
    pub(crate) core: Core,
    pub(crate) core_context: CoreContext,
    pub(crate) pace: Pace,
    pub(crate) hello: Hello,
    pub(crate) config: RunConfig,
    pub(crate) known_failures: KnownFailures,
    pub(crate) interrupted: CancellationToken,
    folder: TempFolder,
    names: AtomicUsize,
}

impl RunContext {
    /// Opens the Core and shakes hands with the driver, which settles the release.
    pub(crate) fn open(
        options: Options,
        suite: &Suite,
        interrupted: CancellationToken,
    ) -> Result<Self> {
        let files = os::most_open_files();
        ensure!(
            files >= LEAST_OPEN_FILES,
            "a run needs a limit of at least {LEAST_OPEN_FILES} open files, and it is {files}"
        );
        os::allow_many_open_files();
        let opening = Self::negotiate(options, suite, interrupted.clone());
        super::runtime()?
            .block_on(interrupted.run_until_cancelled(opening))
            .context("interrupted")?
    }

    async fn negotiate(
        options: Options,
        suite: &Suite,
        interrupted: CancellationToken,
    ) -> Result<Self> {
        let driver = DriverCommand::find(options.adapter.as_ref())?;
        let folder = TempFolder::new().with_context(|| {
            format!(
                "cannot make a folder in {}; set TMPDIR to a writable one",
                env::temp_dir().display()
            )
        })?;
        let named = options.release.as_deref().map(Release::select).transpose()?;
        unknown_names::refuse(suite, named.as_ref())?;
        let jobs = options.jobs.map(NonZero::get);
        let pace = Pace::measure(&folder.path().join("pace"), jobs, options.time_scale).await?;
        let opener = CoreOpener {
            release: named.as_ref(),
            mirror: options.mirror.registry.as_ref(),
            time_scale: pace.time_scale,
        };
        let mut core = opener.open(&options.core).await?;
        let mut config = config(driver, &options, pace, &core, folder.path())?;

        let mut connection = Connection::spawn(&config.driver, config.driver_wait())?;
        let hello = connection.greet(config.start(&config.empty_stage)?).await?;
        connection.close(true).await?;

        let asked = &config.release.version;
        if hello.release != asked.to_string() {
            let is_free = options.release.is_none() && options.core == CoreChoice::Fake;
            let accepted =
                hello.release.parse().ok().as_ref().and_then(Release::known).filter(|_| is_free);
            let Some(accepted) = accepted else {
                bail!(
                    "the run is for Core {asked}, but the adapter accepts only {}",
                    excerpt(&hello.release)
                );
            };
            core =
                CoreOpener { release: Some(&accepted), ..opener }.open(&CoreChoice::Fake).await?;
            config.release = accepted;
        }
        let target = Host::here().target_key();
        let known_failures = KnownFailures::load(options.known_failures.as_deref(), &core, target)?;
        Ok(Self {
            known_failures,
            core_context: CoreContext {
                reach: suite.into(),
                generation: options.generation,
                values: None,
            },
            options,
            core,
            pace,
            hello,
            config,
            interrupted,
            folder,
            names: AtomicUsize::new(0),
        })
    }

    /// A path in the run's own folder that nothing has used.
    pub(crate) fn fresh_path(&self) -> PathBuf {
        self.folder.path().join(self.names.fetch_add(1, Relaxed).to_string())
    }
}

fn config(
    driver: DriverCommand,
    options: &Options,
    pace: Pace,
    core: &Core,
    folder: &Path,
) -> Result<RunConfig> {
    let named = options.release.as_deref().map(Path::new).filter(|path| path.is_file());
    let mut release_file = named.map(std::path::absolute).transpose()?;
    if core.fallback_release.is_some() {
        let file = release_file.insert(folder.join("release.json"));
        std::fs::write(file, serde_json::to_vec(&*core.release)?)?;
    }
    Ok(RunConfig {
        driver,
        release: Release::clone(&core.release),
        release_file,
        real_core: core.real_executable(),
        time_scale: pace.time_scale,
        empty_stage: folder.join("empty"),
    })
}
