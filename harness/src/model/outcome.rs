//! [`Outcome`]: how a case, or one step of a case, ended.

use std::io;

use career_cases::adapter::Feature;

use super::{Finding, Moment};

/// How a case ended, or one step of it. A step that does not pass ends its case through `?`.
pub(crate) type Outcome<T = ()> = Result<T, NotPassed>;

/// Why a case did not pass.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum NotPassed {
    /// The subject did something wrong. There is at least one finding.
    #[error("{}", Vec::from_iter(findings.iter().map(Finding::to_string)).join("; "))]
    Failed { findings: Vec<Finding>, timeline: Vec<Moment>, driver_stderr: Vec<String> },
    /// The adapter lacks these features, which the case needs.
    #[error("the adapter lacks {}", Vec::from_iter(.0.iter().map(|it| it.name())).join(" and "))]
    Unsupported(Vec<Feature>),
    /// The case cannot be run on this system or with this Core, for this reason.
    #[error("{0}")]
    NotApplicable(String),
    /// The harness could not do its job, for this reason.
    #[error("{0}")]
    Error(String),
}

impl From<Finding> for NotPassed {
    fn from(finding: Finding) -> Self {
        Self::Failed { findings: vec![finding], timeline: Vec::new(), driver_stderr: Vec::new() }
    }
}

impl From<io::Error> for NotPassed {
    fn from(error: io::Error) -> Self {
        Self::Error(error.to_string())
    }
}

impl From<anyhow::Error> for NotPassed {
    fn from(error: anyhow::Error) -> Self {
        Self::Error(format!("{error:#}"))
    }
}
