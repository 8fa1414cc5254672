//! Cases about an installed npm package of Core.

use std::collections::BTreeMap;

use fake_career::Edit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::core::JsonData;

/// What a `package/` case does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PackageCase {
    /// What is checked.
    pub check: PackageCheck,
}

/// The kinds of package case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum PackageCheck {
    /// One JSON file has the expected members.
    Members(ExpectedMembers),
    /// The launcher's manifest has all that an adapter pins.
    Launcher,
    /// The launcher's target catalog lists the release's targets, and describes this one truly.
    Targets,
    /// The package that has this manifest holds exactly the files that the manifest lists.
    Files(PackagePart),
    /// The launcher gives the same exit status and bytes as its binary.
    PassThrough,
    /// The binary is what its provenance and its target say.
    Binary(BinaryProperty),
    /// The launcher refuses a damaged copy of the install.
    Tamper(Tamper),
    /// SIGTERM to the launcher alone ends Core too.
    Sigterm,
}

/// A file or folder of an install.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PackagePart {
    /// The launcher's `package.json`.
    LauncherManifest,
    /// The launcher's `targets.json`.
    TargetCatalog,
    /// The native package's folder.
    NativePackage,
    /// The native package's `package.json`.
    NativeManifest,
    /// The native package's `provenance.json`.
    Provenance,
    /// Core's executable.
    Binary,
}

/// Claims about a JSON file, by JSON pointer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectedMembers {
    /// The file.
    pub of: PackagePart,
    /// Exact values. `${version}`, `${package}`, `${libc_list}` and each field of
    /// [`career_matrix::Native`] stand for the release's and the target's.
    #[serde(default)]
    pub are: BTreeMap<String, JsonData>,
    /// What must not be there.
    #[serde(default)]
    pub absent: Vec<String>,
    /// All the keys of an object.
    #[serde(default)]
    pub keys: BTreeMap<String, Vec<String>>,
}

/// A property of the binary that is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BinaryProperty {
    /// It is a regular file, and no link.
    FileType,
    /// Its permissions are the provenance's.
    Mode,
    /// Its length is the provenance's.
    Size,
    /// Its header names the provenance's executable format.
    Format,
    /// Its header names the provenance's processor.
    Architecture,
    /// Its SHA-256 is the provenance's.
    Sha256,
    /// It needs no newer GNU libc than its target promises.
    Glibc,
}

/// Damage to a copy of the install, and the launcher's answer to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tamper {
    /// What is damaged.
    pub with: PackagePart,
    /// How it is damaged. Without this, the copy is left whole.
    pub by: Option<Damage>,
    /// The error code with which the launcher must refuse the copy. If there is none, the copy
    /// must work.
    pub refused_with: Option<String>,
}

/// A change to one [`PackagePart`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Damage {
    /// It is removed.
    Delete,
    /// Its content is edited.
    Edit(Edit),
    /// One bit changes in the byte at this offset.
    Flip(usize),
    /// It gets these permissions. Unix only.
    Mode(u32),
    /// It is moved, and a symbolic link takes its place. Unix only.
    Symlink,
}
