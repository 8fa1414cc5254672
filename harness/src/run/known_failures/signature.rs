use std::{collections::BTreeSet, fmt};

use career_matrix::Defect;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{CaseResult, Check};

/// The way that a case fails. Order and repeats do not matter.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Signature(pub(super) BTreeSet<FailedCheck>);

/// The part of a finding that is the same in every run: no wording, time, size or path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct FailedCheck {
    /// The kind of check that fails.
    check: Check,
    /// The requirement that it breaks, unless the driver is at fault.
    requirement: Option<String>,
    /// The error code that comes in location of the right answer, if one does.
    code: Option<String>,
}

impl Signature {
    pub(super) fn of(result: &CaseResult) -> Self {
        let findings = result.findings.iter().filter(|it| it.check != Check::KnownFailure).cloned();
        Self(
            findings
                .map(|it| FailedCheck {
                    check: it.check,
                    requirement: it.requirement,
                    code: it.code,
                })
                .collect(),
        )
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn requirements(&self) -> BTreeSet<&str> {
        self.0.iter().filter_map(|it| it.requirement.as_deref()).collect()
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

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_toml().fmt(f)
    }
}

/// The defect of a release that covers `case`, if one does.
pub(super) fn defect_of<'d>(defects: &'d [Defect], case: &str) -> Option<&'d Defect> {
    defects.iter().find(|defect| case.starts_with(&defect.cases))
}
