use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use career_cases::Suite;
use career_matrix::{Release, ReleaseError, Version};
use serde::Serialize;

use super::{
    baseline::Baseline,
    describe::{Description, Oddity},
    observe,
};
use crate::subject::core::CoreOpener;

/// All that is known of one Core.
pub(crate) struct Snapshot {
    pub(super) source: Source,
    pub(super) release: Release,
    pub(super) oddities: Vec<Oddity>,
    /// A release file may come without one.
    pub(super) baseline: Option<Baseline>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Source {
    /// A known release.
    BuiltIn,
    /// A release file.
    File,
    /// A live executable, or its native package alone.
    Binary,
    /// A live launcher package.
    Launcher,
}

impl Source {
    pub(super) fn names_targets(self) -> bool {
        self != Self::Binary
    }
}

impl Snapshot {
    /// `side` is a known version, a release file, or a Core as `--core` names one.
    pub(crate) async fn of(side: &str, opener: &CoreOpener<'_>, suite: &Suite) -> Result<Self> {
        if let Some(stored) = Self::stored(side)? {
            return Ok(stored);
        }
        let core = opener.open(&side.parse()?).await?;
        let live = async {
            let Description { source, release, oddities } = Description::of(&core).await?;
            let baseline = observe::baseline(&core.with_release(release.clone()), suite).await?;
            anyhow::Ok(Self { source, release, oddities, baseline: Some(baseline) })
        };
        live.await.with_context(|| format!("cannot compare {side}"))
    }

    /// The files that reading `side` may depend on.
    pub(crate) fn files(side: &str) -> [PathBuf; 2] {
        [side.into(), Baseline::path_for(side.as_ref())]
    }

    /// Whether `other`'s baseline stands in for this one's, so that they cannot differ.
    pub(super) fn borrows_from(&self, other: &Self) -> bool {
        let derived = self.baseline.as_ref().and_then(|baseline| baseline.derived.as_ref());
        other.source == Source::BuiltIn
            && derived.is_some_and(|it| it.from == other.release.version)
    }

    fn stored(side: &str) -> Result<Option<Self>> {
        let path = Path::new(side);
        let (source, release, baseline) = if let Ok(version) = side.parse::<Version>() {
            let unknown = ReleaseError::Unknown(version.clone());
            let release =
                Release::known(&version).with_context(|| format!("{unknown}, or npm:{side}"))?;
            (Source::BuiltIn, release, Baseline::known(&version)?)
        } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            ensure!(path.is_file(), "there is no release file {side}");
            let release = Release::from_file(path)?;
            let baseline = Baseline::beside(path, &release.version)?;
            (Source::File, release, baseline)
        } else {
            return Ok(None);
        };
        // Otherwise a change to that schema would go unseen.
        let is_lacking = |id| baseline.as_ref().is_some_and(|it| !it.schemas.contains_key(id));
        if let Some(schema) = release.schemas.iter().find(|schema| is_lacking(&schema.id)) {
            bail!("the baseline of {side} is not whole: it lacks the schema {}", schema.id);
        }
        Ok(Some(Self { source, release, oddities: Vec::new(), baseline }))
    }
}
