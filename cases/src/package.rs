//! Cases about an installed npm package of Core.

use std::collections::BTreeMap;

use fake_career::Edit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::core::Data;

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
    /// What one JSON file says.
    Members(Members),
    /// The launcher's manifest has all that an adapter pins.
    Launcher,
    /// The launcher's target catalog lists the release's targets, and describes this one truly.
    Targets,
    /// The binary is what its provenance and its target say.
    Binary(Aspect),
    /// What the launcher makes of a damaged copy of the install.
    Tamper(Tamper),
    /// SIGTERM to the launcher alone ends Core too.
    Sigterm,
}

/// A file or folder of an install.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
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
    /// Core itself.
    Binary,
}

/// Claims about a JSON file, by JSON pointer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Members {
    /// The file.
    pub of: Part,
    /// Exact values. `${version}`, `${package}`, `${libc_list}` and each field of
    /// [`career_matrix::Native`] stand for the release's and the target's.
    #[serde(default)]
    pub are: BTreeMap<String, Data>,
    /// What must not be there.
    #[serde(default)]
    pub absent: Vec<String>,
    /// All the keys of an object.
    #[serde(default)]
    pub keys: BTreeMap<String, Vec<String>>,
}

/// One thing about the binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    /// It is a regular file, and no link.
    FileType,
    /// Its permissions.
    Mode,
    /// Its length.
    Size,
    /// Its header's container.
    Format,
    /// Its header's processor.
    Architecture,
    /// Its digest.
    Sha256,
    /// The newest GNU libc that it needs.
    Glibc,
}

/// Damage to a copy of the install, and the launcher's answer to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tamper {
    /// What is damaged.
    pub with: Part,
    /// How, if at all.
    pub by: Option<Damage>,
    /// The launcher's code. Without one the copy must work.
    pub refused_with: Option<String>,
}

/// A change to one [`Part`].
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
