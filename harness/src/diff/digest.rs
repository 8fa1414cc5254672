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

    /// The same in whatever order the members of `value` come.
    pub(super) fn of_json(mut value: Value) -> Self {
        value.sort_all_objects();
        Self::of(value.to_string())
    }
}

/// Something that Core said. Only its digest is compared, and only its digest is ever stored.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Said {
    digest: Digest,
    /// Text, since a parsed value takes many times the room and most are never looked at.
    #[serde(skip)]
    json: Option<String>,
}

impl Said {
    pub(super) fn new(value: &Value) -> Self {
        Self::judged_by(value.clone(), |_| {})
    }

    /// `value`, which counts as changed only if what `reduce` leaves of it changes.
    pub(super) fn judged_by(mut value: Value, reduce: impl FnOnce(&mut Value)) -> Self {
        let json = Some(value.to_string());
        reduce(&mut value);
        Self { digest: Digest::of_json(value), json }
    }

    /// What was said, if it came from a live Core.
    pub(super) fn json(&self) -> Option<&str> {
        self.json.as_deref()
    }
}

impl fmt::Debug for Said {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.digest.fmt(f)
    }
}

impl Ord for Said {
    fn cmp(&self, other: &Self) -> Ordering {
        self.digest.cmp(&other.digest)
    }
}

impl PartialOrd for Said {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Said {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for Said {}
