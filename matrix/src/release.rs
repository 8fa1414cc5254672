//! A [`Release`] is the content of a release file, which is built in or read from disk.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use include_dir::{Dir, include_dir};
use semver::Version;
use serde::{Deserialize, Serialize};

use crate::{Catalog, CatalogSchema, Descriptor, Operation, Transport};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/releases");

/// A release file is about 12 kB.
const MAX_FILE_BYTES: u64 = 1_048_576;

/// All that an adapter must know about one version of Core.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Release {
    /// The version of this file's format: [`Release::FORMAT`].
    pub format: u32,
    /// Core's version.
    pub version: Version,
    /// The keys of the targets that it ships for, in the launcher's order.
    pub targets: Vec<String>,
    /// Its npm launcher package.
    pub launcher: Launcher,
    /// Its catalog.
    pub operations: Vec<Descriptor>,
    /// Every schema that it publishes.
    pub schemas: Vec<Schema>,
    /// The ids of the schemas whose bundles an adapter checks before it sends a document.
    pub probed_bundles: Vec<String>,
    /// The codes that its error envelope may hold.
    pub error_codes: Vec<String>,
    /// The ways in which it is known to break the contract.
    #[serde(default)]
    pub known_defects: Vec<Defect>,
}

/// A way in which a release breaks one requirement. Its cases show as known failures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defect {
    /// The requirement's id.
    pub requirement: String,
    /// The prefix of the ids of the failing cases.
    pub cases: String,
    /// A description of the defect.
    pub note: String,
}

/// The fixed parts of the npm launcher's manifest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Launcher {
    /// The package's name.
    pub package: String,
    /// The version of the manifest's `career_launcher` block.
    pub schema_version: String,
    /// The command that it installs.
    pub executable: String,
    /// The script behind that command, relative to the package.
    pub script: String,
    /// The file that lists its targets.
    pub target_catalog: String,
    /// The manifest's `files`, in order.
    pub files: Vec<String>,
}

/// A schema that Core publishes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schema {
    /// The value for `--id`.
    pub id: String,
    /// The last part of its `$id`.
    pub file_name: String,
}

/// Why a release could not be loaded.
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
        /// The system's error.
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
    /// The version of the file format.
    pub const FORMAT: u32 = 1;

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

    /// Reads the value of `--release`: a built-in release's version, or else the path of a release file.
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

    /// Why this release is not valid as a release file, or `None` if it is.
    pub fn flaw(&self) -> Option<String> {
        if self.format != Self::FORMAT {
            return Some(format!("its format is {}, not {}", self.format, Self::FORMAT));
        }
        if let Some(id) = self.probed_bundles.iter().find(|id| self.schema(id).is_none()) {
            return Some(format!("the probed bundle {id:?} is not among its schemas"));
        }
        self.operations.iter().enumerate().find_map(|(index, descriptor)| {
            let id = descriptor.operation_id.id();
            let takes_document = descriptor.input_transport == Transport::Document;
            if self.operations[..index].iter().any(|other| other.operation_id.id() == id) {
                Some(format!("it lists the operation {id:?} twice"))
            } else if takes_document && descriptor.maximum_input_bytes.is_none() {
                Some(format!("{id:?} takes a document but has no maximum_input_bytes"))
            } else {
                None
            }
        })
    }

    /// How this release runs `operation`, if it has it.
    pub fn descriptor(&self, operation: &Operation) -> Option<&Descriptor> {
        self.operations.iter().find(|descriptor| descriptor.operation_id == *operation)
    }

    /// The schema with this id, if this release publishes it.
    pub fn schema(&self, id: &str) -> Option<&Schema> {
        self.schemas.iter().find(|schema| schema.id == id)
    }

    /// What this release prints for `career operations`.
    pub fn catalog(&self) -> Catalog {
        Catalog {
            schema_version: CatalogSchema::V1,
            core_version: self.version.to_string(),
            operations: self.operations.clone(),
        }
    }

    /// The names of the native packages, in the launcher's order.
    pub fn platform_packages(&self) -> impl Iterator<Item = String> {
        self.targets.iter().map(|target| self.platform_package(target))
    }

    /// The name of the native package for the target with this key.
    pub fn platform_package(&self, target: &str) -> String {
        format!("{}-{target}", self.launcher.package)
    }
}

impl Default for Release {
    /// The release that `data/default-release` names.
    fn default() -> Self {
        let version = include_str!("../data/default-release").trim().parse().ok();
        version.as_ref().and_then(Self::known).expect("a test checks the default release")
    }
}

fn known_list() -> String {
    Release::known_versions().iter().map(Version::to_string).collect::<Vec<_>>().join(", ")
}
