//! [`Problem`]: one reason why the gate fails.

use schemars::JsonSchema;
use serde::Serialize;

/// One reason why the gate fails.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Problem {
    /// The rule that was broken.
    rule: Rule,
    /// How it was broken, and by which report or target.
    pub(super) message: String,
}

/// A way in which a set of reports can fail the gate.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Rule {
    /// A run failed.
    Failure,
    /// A target has no native report.
    MissingTarget,
    /// A shard has no report.
    MissingShard,
    /// A target's reports do not hold each selected case exactly once.
    Miscount,
    /// A run left cases out.
    Filtered,
    /// An adapter lacks a feature that some case needs.
    Unsupported,
    /// The reports are not all of the same thing.
    Mixed,
    /// A run was emulated.
    NotNative,
}

impl Rule {
    pub(super) fn broken(self, message: String) -> Problem {
        Problem { rule: self, message }
    }
}
