//! Where releases come from: the built-in files, or one on disk.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use include_dir::{Dir, include_dir};
use semver::Version;

use super::Release;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/releases");

/// A release file is about 12 kB.
const MAX_FILE_BYTES: u64 = 1_048_576;

/// Why a release could not be had.
#[derive(Debug, thiserror::Error)]
pub enum ReleaseError {
    /// No built-in release has this version.
    #[error("release {0} is not known; use one of {known}, or the path of a release file", known = known_list())]
    Unknown(Version),
    /// The file could not be read.
    #[error("cannot read the release file {}: {cause}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is not a release file.
    #[error("{} is not a release file: {cause}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

impl Release {
    /// The versions of the built-in releases, oldest first.
    pub fn known_versions() -> Vec<Version> {
        let stems = BUILT_IN.files().filter_map(|file| file.path().file_stem()?.to_str());
        let mut versions: Vec<Version> = stems.filter_map(|stem| stem.parse().ok()).collect();
        versions.sort();
        versions
    }

    /// The built-in release with this version.
    pub fn known(version: &Version) -> Option<Self> {
        let file = BUILT_IN.get_file(format!("{version}.json"))?;
        Some(Self::parse(file.contents_utf8()?).expect("a test checks every built-in release"))
    }

    /// The built-in release with the highest version.
    pub fn newest() -> Self {
        Self::known_versions().last().and_then(Self::known).unwrap_or_default()
    }

    /// What `--release` means: a built-in release's version, or else the path of a release file.
    pub fn select(version_or_path: &str) -> Result<Self, ReleaseError> {
        match version_or_path.parse() {
            Ok(version) if !Path::new(version_or_path).is_file() => {
                Self::known(&version).ok_or(ReleaseError::Unknown(version))
            }
            _ => Self::from_file(version_or_path),
        }
    }

    /// Reads a release file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, ReleaseError> {
        let path = path.as_ref().to_owned();
        match File::open(&path).and_then(|file| io::read_to_string(file.take(MAX_FILE_BYTES + 1))) {
            Err(cause) => Err(ReleaseError::Unreadable { path, cause }),
            Ok(text) => Self::parse(&text).map_err(|cause| ReleaseError::Invalid { path, cause }),
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(format!("it is larger than {MAX_FILE_BYTES} bytes"));
        }
        let release: Self = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| error.to_string())?;
        release.flaw().map_or(Ok(release), Err)
    }
}

impl Default for Release {
    /// The release that `data/default-release` names.
    fn default() -> Self {
        let version = include_str!("../../data/default-release").trim().parse().ok();
        version.as_ref().and_then(Self::known).expect("a test checks the default release")
    }
}

fn known_list() -> String {
    Release::known_versions().iter().map(Version::to_string).collect::<Vec<_>>().join(", ")
}
