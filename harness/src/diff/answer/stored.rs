//! A [`StoredAnswer`] is what a baseline keeps of one answer.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use crate::diff::digest::Digest;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::diff) struct StoredAnswer {
    /// The id of the request's case, or its name in the corpus.
    pub case: String,
    /// The operation, unless the case wrote out a command line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub operation: Option<String>,
    pub ending: Ending,
    /// The digest of every byte that Core printed but its version, so that no change goes unseen.
    pub bytes: Digest,
    /// The digest of each top-level member of a result without its sentences, by JSON pointer.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<String, Digest>,
    /// The digest of each warning and disclaimer, by its path. Format 1 has none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub disclaimers: BTreeMap<String, Digest>,
    /// The digest of which sentences a result has. Format 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wording: Option<Digest>,
    /// Format 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conclusion: Option<Conclusion>,
    /// Whether Core gave another answer when it was asked again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub varies: bool,
}

/// What a result concludes about a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::diff) struct Conclusion {
    pub score: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recommendation: Option<String>,
}

/// The part of an answer that a caller branches on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(in crate::diff) enum Ending {
    Result,
    Error {
        exit: i32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        code: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<String>,
    },
    /// The answer breaks the requirement with this id, which may be one of a later harness.
    Breach(String),
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Result => f.write_str("a result"),
            Self::Breach(requirement) => write!(f, "an answer that breaks {requirement}"),
            Self::Error { exit, code, at } => {
                f.write_str(code.as_deref().unwrap_or("an error"))?;
                at.iter().try_for_each(|path| write!(f, " at {path}"))?;
                write!(f, " (exit {exit})")
            }
        }
    }
}
