use std::{fs, path::Path};

use serde::{Deserialize, Serialize};

use crate::{Code, Error, file::JsonFile};

const BAD_PROFILE: Error = Code::Config.because(
    "The profile must be a readable file, not a pipe, that holds one JSON object in UTF-8 of at \
     most 4 MiB.",
);

/// The provider, model and thinking level of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// Only `openai-codex` is accepted.
    pub provider: String,
    /// The exact id of a model that Pi ships.
    pub model: String,
    /// A level that this model supports.
    pub thinking: Thinking,
}

/// Pi's thinking levels, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each name is its meaning")]
pub enum Thinking {
    Off,
    Minimal,
    Low,
    Medium,
    High,
    XHigh,
    Max,
}

/// The version is read first and alone, since a later profile may have any shape.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Versioned {
    schema_version: Option<u32>,
}

/// Other members are ignored, so a profile may be shared with other tools.
#[derive(Deserialize)]
struct Profile {
    ai: Choice,
}

impl Choice {
    /// The `ai` object of the JSON profile at `path`.
    pub fn from_profile(path: &Path) -> Result<Self, Error> {
        let file = JsonFile::read(&fs::canonicalize(path).map_err(|_| BAD_PROFILE)?, BAD_PROFILE)?;
        Code::Config.unless(
            matches!(file.parse(), Some(Versioned { schema_version: None | Some(1) })),
            "The profile's schemaVersion is not 1.",
        )?;
        file.parse().map(|Profile { ai }| ai).ok_or(Code::Choice.because(
            "The profile needs an ai object with exactly provider, model and thinking, which is \
             off, minimal, low, medium, high, xhigh or max.",
        ))
    }
}

impl Thinking {
    /// Pi's name for this level.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Minimal => "minimal",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::XHigh => "xhigh",
            Self::Max => "max",
        }
    }
}
