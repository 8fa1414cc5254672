//! A [`Side`] is all that is known about one of the two Cores.

use std::{
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Result, bail, ensure};
use career_matrix::{Release, ReleaseError, Version};

use super::{
    baseline::Baseline,
    describe::{Description, UnsupportedEntry},
    source::Source,
};
use crate::subject::core::{Core, CoreChoice, CoreOpener};

/// One argument of `diff`.
#[derive(Clone, Debug)]
pub(crate) enum SideChoice {
    Known(Version),
    ReleaseFile(PathBuf),
    Live(CoreChoice),
}

pub(crate) struct Side {
    pub(super) source: Source,
    pub(super) release: Release,
    pub(super) unsupported: Vec<UnsupportedEntry>,
    /// A release file may come without one. That of a live Core has no answers.
    pub(super) baseline: Option<Baseline>,
    /// The Core itself, if it is live.
    pub(super) core: Option<Core>,
}

impl FromStr for SideChoice {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(if let Ok(version) = text.parse() {
            Self::Known(version)
        } else if Path::new(text).extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            Self::ReleaseFile(text.into())
        } else {
            Self::Live(text.parse()?)
        })
    }
}

impl SideChoice {
    /// The files that opening it reads.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::ReleaseFile(path) => vec![path.clone(), Baseline::path_for(path)],
            Self::Live(CoreChoice::Path(path)) => vec![path.clone()],
            Self::Known(_) | Self::Live(_) => Vec::new(),
        }
    }
}

impl Side {
    pub(crate) async fn open(choice: &SideChoice, opener: &CoreOpener<'_>) -> Result<Self> {
        let (source, release, baseline) = match choice {
            SideChoice::Live(choice) => {
                let live = Self::live(&opener.open(choice).await?).await;
                return live.with_context(|| format!("cannot compare {choice}"));
            }
            SideChoice::Known(version) => {
                let unknown =
                    || format!("{}, or npm:{version}", ReleaseError::Unknown(version.clone()));
                let release = Release::known(version).with_context(unknown)?;
                (Source::BuiltIn, release, Baseline::known(version)?)
            }
            SideChoice::ReleaseFile(path) => {
                ensure!(path.is_file(), "there is no release file {}", path.display());
                let release = Release::from_file(path)?;
                let baseline = Baseline::beside(path, &release.version)?;
                (Source::File, release, baseline)
            }
        };
        // Otherwise a change to that schema would go unseen.
        let is_lacking = |id| baseline.as_ref().is_some_and(|it| !it.schemas.contains_key(id));
        if let Some(schema) = release.schemas.iter().find(|schema| is_lacking(&schema.id)) {
            let version = &release.version;
            bail!("the baseline of {version} is not whole: it lacks the schema {}", schema.id);
        }
        Ok(Self { source, release, unsupported: Vec::new(), baseline, core: None })
    }

    /// Asks `core` for its catalog and its schemas, and holds it to the release that they describe.
    pub(super) async fn live(core: &Core) -> Result<Self> {
        let Description { source, release, unsupported, platform } = Description::of(core).await?;
        let core = core.with_release(release.clone());
        let baseline = Baseline::of_schemas(&core, platform).await?;
        Ok(Self { source, release, unsupported, baseline: Some(baseline), core: Some(core) })
    }

    pub(super) fn names_targets(&self) -> bool {
        self.source != Source::Binary
    }

    /// Whether `other`'s baseline stands in for this one's, so that the two cannot differ.
    pub(super) fn is_derived_from(&self, other: &Self) -> bool {
        let derived = self.baseline.as_ref().and_then(|baseline| baseline.derived.as_ref());
        other.source == Source::BuiltIn
            && derived.is_some_and(|it| it.from == other.release.version)
    }
}
