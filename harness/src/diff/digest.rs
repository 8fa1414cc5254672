//! A [`Digest`] stands for what Core said in a baseline, which holds none of its text.

use std::{cmp::Ordering, fmt};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest as _, Sha256};

/// The start of a SHA-256. It guards against accident, so 48 bits will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Digest(#[serde(with = "hex")] [u8; 6]);

impl Digest {
    pub(super) fn of(bytes: impl AsRef<[u8]>) -> Self {
        let hash = Sha256::digest(bytes);
        Self(std::array::from_fn(|index| hash[index]))
    }

    pub(super) fn of_all(digests: &[Self]) -> Self {
        Self::of(Vec::from_iter(digests.iter().flat_map(|digest| digest.0)))
    }

    /// The digest is the same in whatever order the members of `value` come.
    pub(super) fn of_json(mut value: Value) -> Self {
        value.sort_all_objects();
        Self::of(value.to_string())
    }
}

/// A part of a schema. Only its digest is compared, and only its digest is ever stored.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct DigestedValue {
    digest: Digest,
    /// It is kept as text, since a parsed value takes many times the room and most are never looked at.
    #[serde(skip)]
    json: Option<String>,
}

impl DigestedValue {
    pub(super) fn new(value: &Value) -> Self {
        Self { digest: Digest::of_json(value.clone()), json: Some(value.to_string()) }
    }

    /// The value itself, if it came from a live Core.
    pub(super) fn value(&self) -> Option<Value> {
        serde_json::from_str(self.json.as_deref()?).ok()
    }
}

impl fmt::Debug for DigestedValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.digest.fmt(f)
    }
}

impl Ord for DigestedValue {
    fn cmp(&self, other: &Self) -> Ordering {
        self.digest.cmp(&other.digest)
    }
}

impl PartialOrd for DigestedValue {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for DigestedValue {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for DigestedValue {}
