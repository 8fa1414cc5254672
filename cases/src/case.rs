use std::{borrow::Borrow, fmt, ops::Deref};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Level, RequirementId,
    adapter::{AdapterCase, sequence::SequenceCase},
    core::CoreCase,
    package::PackageCase,
};

/// One test, with its file's defaults and its variant filled in.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Case {
    /// The case's unique name.
    pub id: CaseId,
    /// The requirements that it tests.
    pub covers: Vec<RequirementId>,
    /// Hardened if any of those is, or if the case says so.
    pub level: Level,
    /// What would go wrong for a user if it failed.
    pub why: String,
    /// Where it applies. Empty means everywhere.
    pub platforms: Vec<Platform>,
    /// Whether it waits out a long default, and so runs only on request.
    pub slow: bool,
    /// The part that depends on what it tests.
    #[serde(flatten)]
    pub body: Body,
}

/// The part of a [`Case`] that depends on its subject.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Body {
    /// A test of an adapter, through its driver.
    Adapter(Box<AdapterCase>),
    /// Generated tests of an adapter.
    Sequences(SequenceCase),
    /// A test of Core, whose id starts with `core/`.
    Core(Box<CoreCase>),
    /// A test of Core's npm package, whose id starts with `package/`.
    Package(Box<PackageCase>),
}

/// What a case tests.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// An adapter.
    Adapter,
    /// Core or its package.
    Core,
}

/// A kind of operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    /// Linux and macOS.
    Unix,
    /// Linux.
    Linux,
    /// macOS.
    Macos,
    /// Windows.
    Windows,
}

/// A path of lowercase words, such as `utf8/stdout/overlong-slash`. It is safe in a file name, a
/// command line and a filter.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String")]
pub struct CaseId(String);

impl Case {
    /// What it tests.
    pub fn subject(&self) -> Subject {
        match self.body {
            Body::Adapter(_) | Body::Sequences(_) => Subject::Adapter,
            Body::Core(_) | Body::Package(_) => Subject::Core,
        }
    }

    /// Whether it applies to the system that this program runs on.
    pub fn applies_here(&self) -> bool {
        self.platforms.is_empty() || self.platforms.iter().any(|platform| platform.is_here())
    }
}

impl Platform {
    pub(crate) fn is_here(self) -> bool {
        match self {
            Self::Unix => cfg!(unix),
            Self::Linux => cfg!(target_os = "linux"),
            Self::Macos => cfg!(target_os = "macos"),
            Self::Windows => cfg!(windows),
        }
    }
}

impl TryFrom<String> for CaseId {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphanumeric())
                && word.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.'))
        };
        if id.split('/').all(is_word) {
            return Ok(Self(id));
        }
        Err(format!(
            "{id:?} is not a case id: write lowercase words with / between, like framing/two-newlines"
        ))
    }
}

impl Deref for CaseId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for CaseId {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
