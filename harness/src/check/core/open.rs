//! From `--core` to something that can be run.

use std::{
    env::consts::EXE_SUFFIX,
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use anyhow::{Context, Result, bail, ensure};
use career_cases::core::CoreCase;
use career_matrix::{Release, Target, Version};
use fake_career::{Faults, Stage};

use super::{Judged, Reply, Start, npm, published::Validators, scratch::Spares, survey};
use crate::{check::core::package::Install, host::Host};

/// What `--core` is for the fake.
pub(crate) const FAKE: &str = "fake";

/// A Core under test. Clones share what is known of it.
#[derive(Clone)]
pub(crate) struct Core {
    pub(super) start: Start,
    /// What it is judged against.
    pub release: Arc<Release>,
    pub install: Option<Install>,
    /// The known release that stands in for this Core's own, if it has none.
    pub borrows: Option<Version>,
    pub(super) time_scale: f64,
    pub(super) shared: Arc<Shared>,
}

#[derive(Default)]
pub(super) struct Shared {
    pub validators: Validators,
    /// How many calls have had to be stopped.
    pub stops: AtomicUsize,
    /// At home and abroad, so that a call which is made in both never meets the same folder.
    pub spares: [Spares; 2],
    stage: Option<Stage>,
    scripts: AtomicUsize,
}

/// What opening a Core may need.
pub(crate) struct Opener<'a> {
    /// `--release`.
    pub release: Option<&'a Release>,
    /// `--registry`.
    pub registry: Option<&'a str>,
    pub time_scale: f64,
}

impl Opener<'_> {
    /// Opens `fake`, `npm`, `npm:VERSION`, an executable or an installed package, and never another.
    pub(crate) async fn open(&self, choice: &str) -> Result<Core> {
        let asked = self.release.cloned().unwrap_or_default();
        let path = match (choice, choice.strip_prefix("npm:")) {
            (FAKE, _) => return self.fake(asked).context("cannot stage the fake Core"),
            ("npm", _) => npm::acquire(asked.clone(), self.registry).await?,
            (_, Some(version)) => {
                let version =
                    version.parse().ok().context("npm: takes one exact version, as X.Y.Z")?;
                npm::acquire(Release { version, ..asked.clone() }, self.registry).await?
            }
            _ => std::path::absolute(choice)?,
        };
        let opened = self.at(&path, asked).await;
        let (core, version) = opened.with_context(|| format!("{choice} is not a Career Core"))?;
        let Some(Release { version: wanted, .. }) = self.release else {
            return Ok(core.judged_as(version));
        };
        ensure!(version == *wanted, "the Core is {version}, but the release is {wanted}");
        Ok(core)
    }

    async fn at(&self, path: &Path, release: Release) -> Result<(Core, Version)> {
        if fs::metadata(path)?.is_dir() {
            let (install, version) = Install::open(path, &release, host()?).await?;
            return Ok((self.core(install.start(), release, Some(install)), version));
        }
        let core = self.core(Start { program: path.to_owned(), script: None }, release, None);
        let reply = core.ask(&survey::version_call()).await.map_err(|it| it.about("--version"))?;
        if let Reply::Text { exit: 0, text } = &reply
            && let Some(Ok(version)) = text.trim_end().strip_prefix("career ").map(str::parse)
        {
            return Ok((core, version));
        }
        bail!("--version should print `career VERSION`, but gave {}", reply.describe())
    }

    fn fake(&self, release: Release) -> Result<Core> {
        let stage = Stage::new()?.with_release(&release)?;
        let start = Start { program: stage.core(Faults::default())?, script: None };
        let target = host().ok().filter(|target| release.targets.contains(&target.key));
        let install = target.map(|target| Install::stage(&stage, target)).transpose()?;
        let shared = Arc::new(Shared { stage: Some(stage), ..Shared::default() });
        Ok(Core { shared, ..self.core(start, release, install) })
    }

    fn core(&self, start: Start, release: Release, install: Option<Install>) -> Core {
        let (release, time_scale) = (Arc::new(release), self.time_scale);
        Core { start, release, install, borrows: None, time_scale, shared: Arc::default() }
    }
}

fn host() -> Result<&'static Target> {
    Host::here().package_target().context("Core has no npm package for this kind of machine")
}

impl Core {
    fn judged_as(self, version: Version) -> Self {
        if let Some(release) = Release::known(&version) {
            return self.held_to(release);
        }
        let newest = Release::newest();
        Self {
            borrows: Some(newest.version.clone()),
            ..self.held_to(Release { version, ..newest })
        }
    }

    /// The same Core, judged against another release.
    pub(crate) fn held_to(&self, release: Release) -> Self {
        Self { release: Arc::new(release), ..self.clone() }
    }

    /// The same Core, started in another way.
    pub(crate) fn started_by(&self, start: Start) -> Self {
        Self { start, ..self.clone() }
    }

    /// The native executable, unless this is the fake.
    pub(crate) fn real_executable(&self) -> Option<PathBuf> {
        let native = || self.install.as_ref().map_or(self.start.program.clone(), Install::binary);
        self.shared.stage.is_none().then(native)
    }

    /// The fake, told what `case` wants it to answer. A real Core is told nothing.
    pub(crate) fn scripted_for(&self, case: &CoreCase) -> Judged<Self> {
        let (Some(stage), Some(operation), [_, ..]) =
            (&self.shared.stage, &case.call.operation, &case.fake[..])
        else {
            return Ok(self.clone());
        };
        let path =
            format!("scripted/{}/career{EXE_SUFFIX}", self.shared.scripts.fetch_add(1, Relaxed));
        let script = stage.script("core", Faults::on(operation.id(), case.fake.clone()));
        Ok(self.started_by(Start { program: stage.install(path, &script)?, script: None }))
    }
}
