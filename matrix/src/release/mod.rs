//! What a release file holds.

mod load;

use semver::Version;
use serde::{Deserialize, Serialize};

pub use self::load::ReleaseError;
use crate::{Catalog, CatalogSchema, Descriptor, Operation, Transport};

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
    /// Where it is known to fall short of the contract.
    #[serde(default)]
    pub known_defects: Vec<Defect>,
}

/// A way in which a release breaks one requirement. Its cases show as known failures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defect {
    /// The requirement's id.
    pub requirement: String,
    /// What the ids of the failing cases start with.
    pub cases: String,
    /// What goes wrong.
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
    /// What `--id` takes.
    pub id: String,
    /// What its `$id` ends in.
    pub file_name: String,
}

impl Release {
    /// The version of the file format.
    pub const FORMAT: u32 = 1;

    /// What would keep this release from being read back from a file, if anything.
    pub fn flaw(&self) -> Option<String> {
        if self.format != Self::FORMAT {
            return Some(format!("its format is {}, and we read {}", self.format, Self::FORMAT));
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
