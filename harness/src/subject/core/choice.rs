//! A [`CoreChoice`] is the value of `--core`.

use std::{fmt, path::PathBuf, str::FromStr};

use anyhow::Context;
use career_matrix::Version;

/// Where to get a Core from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum CoreChoice {
    /// The built-in fake.
    #[default]
    Fake,
    /// What npm supplies for this version, or else for the run's release.
    Npm(Option<Version>),
    /// An executable, an installed package, or the folder that holds its `node_modules`.
    Path(PathBuf),
}

impl FromStr for CoreChoice {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        Ok(match (text, text.strip_prefix("npm:")) {
            ("fake", _) => Self::Fake,
            ("npm", _) => Self::Npm(None),
            (_, Some(version)) => Self::Npm(Some(
                version.parse().ok().context("npm: takes one exact version, as X.Y.Z")?,
            )),
            _ => Self::Path(text.into()),
        })
    }
}

impl fmt::Display for CoreChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fake => f.write_str("fake"),
            Self::Npm(None) => f.write_str("npm"),
            Self::Npm(Some(version)) => write!(f, "npm:{version}"),
            Self::Path(path) => path.display().fmt(f),
        }
    }
}
