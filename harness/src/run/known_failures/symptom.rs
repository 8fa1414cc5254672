use std::{collections::BTreeSet, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{CaseResult, Check};

/// The way that a case fails. Order and repeats do not matter.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Symptoms(pub(super) BTreeSet<Symptom>);

/// The part of a finding that is the same in every run: no wording, time, size or path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Symptom {
    /// The kind of check that fails.
    check: Check,
    /// The requirement that it breaks, unless the driver is at fault.
    requirement: Option<String>,
    /// The error code that comes in place of the right answer, if one does.
    code: Option<String>,
}

impl Symptoms {
    pub(super) fn of(result: &CaseResult) -> Self {
        let findings = result.findings.iter().filter(|it| it.check != Check::KnownFailure).cloned();
        Self(
            findings
                .map(|it| Symptom { check: it.check, requirement: it.requirement, code: it.code })
                .collect(),
        )
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn requirements(&self) -> BTreeSet<&str> {
        self.0.iter().filter_map(|symptom| symptom.requirement.as_deref()).collect()
    }

    /// Whether there are some, and each breaks `requirement`.
    pub(super) fn are_all_of(&self, requirement: &str) -> bool {
        !self.is_empty() && self.0.iter().all(|it| it.requirement.as_deref() == Some(requirement))
    }

    /// As a known-failures file writes them.
    pub(super) fn to_toml(&self) -> toml_edit::Value {
        self.0
            .serialize(toml_edit::ser::ValueSerializer::new())
            .expect("a list of tables of text is TOML")
    }
}

impl fmt::Display for Symptoms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_toml().fmt(f)
    }
}
