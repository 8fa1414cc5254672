use std::time::Duration;

use career_cases::{Case, Level, adapter::Feature};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Finding, NotPassed, Outcome};
use crate::text::printable;

/// What came of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    /// The case.
    pub id: String,
    /// Its level.
    pub level: Level,
    /// The requirements that it covers.
    pub covers: Vec<String>,
    /// How it went.
    pub status: Status,
    /// How long it took.
    pub duration_ms: u64,
    /// Why it was not run, could not be, or is known to fail.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The features that it needs and the adapter lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lacks: Vec<Feature>,
    /// What was wrong. A required case that passed may still list hardened findings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// Why the case exists, if anything was wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// What happened in what order, if anything was wrong.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timeline: Vec<Moment>,
    /// The command that runs it again, if anything was wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat: Option<String>,
}

/// How a case went.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It held.
    Passed,
    /// It did not.
    Failed,
    /// It failed in just the way that is on record.
    KnownFailure,
    /// The adapter lacks a feature that it needs.
    Unsupported,
    /// It is for another operating system, or another kind of install.
    NotApplicable,
    /// The harness could not run it.
    Error,
}

/// One line of a case's timeline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Moment {
    /// Milliseconds since the first.
    pub at_ms: u64,
    /// The harness, or a run of a fake.
    pub who: String,
    /// What it did.
    pub what: String,
}

impl CaseResult {
    /// `repeat` is the command that runs the case again.
    pub(crate) fn new(
        case: &Case,
        outcome: Outcome,
        strict: bool,
        repeat: &str,
        took: Duration,
    ) -> Self {
        let (mut findings, mut timeline, mut lacks) = (Vec::new(), Vec::new(), Vec::new());
        let reason = outcome.as_ref().err().map(|reason| printable(&reason.to_string()));
        let (status, note) = match outcome {
            Ok(()) => (Status::Passed, None),
            Err(NotPassed::Failed { findings: found, timeline: events }) => {
                (findings, timeline) = (found, events);
                let counts = |it: &Finding| it.level.counts(strict) || it.level == case.level;
                (if findings.iter().any(counts) { Status::Failed } else { Status::Passed }, None)
            }
            Err(NotPassed::Unsupported(features)) => {
                lacks = features;
                (Status::Unsupported, reason)
            }
            Err(NotPassed::NotApplicable(_)) => (Status::NotApplicable, reason),
            Err(NotPassed::Error(_)) => (Status::Error, reason),
        };
        let is_wrong = status == Status::Error || !findings.is_empty();
        Self {
            id: case.id.to_string(),
            level: case.level,
            covers: case.covers.iter().map(ToString::to_string).collect(),
            status,
            duration_ms: took.as_millis() as u64,
            note,
            lacks,
            findings,
            why: is_wrong.then(|| printable(&case.why)),
            timeline,
            repeat: is_wrong.then(|| printable(repeat)),
        }
    }

    /// A failure under a name that no case has.
    pub(crate) fn without_a_case(id: &str, finding: Finding) -> Self {
        Self {
            id: id.to_owned(),
            level: finding.level,
            covers: Vec::new(),
            status: Status::Failed,
            duration_ms: 0,
            note: None,
            lacks: Vec::new(),
            findings: vec![finding],
            why: None,
            timeline: Vec::new(),
            repeat: None,
        }
    }

    /// Whether the case was played and judged.
    pub fn has_run(&self) -> bool {
        matches!(self.status, Status::Passed | Status::Failed | Status::KnownFailure)
    }

    /// Whether the case applies here, and yet was not judged.
    pub fn is_left_open(&self) -> bool {
        matches!(self.status, Status::Unsupported | Status::Error)
    }

    /// The requirements that it covers, and those that it broke in passing. Some may come twice.
    pub(crate) fn touched(&self) -> impl Iterator<Item = &str> {
        let broken = self.findings.iter().filter_map(|finding| finding.requirement.as_deref());
        self.covers.iter().map(String::as_str).chain(broken)
    }

    /// What is most worth saying about it, in one line.
    pub(crate) fn gist(&self) -> String {
        let gravest = self.findings.iter().min_by_key(|finding| finding.level);
        let found = gravest.map(|it| format!("expected {}; seen {}", it.expected, it.seen));
        self.note.clone().or(found).unwrap_or_default()
    }

    /// Orders the repeats of one case, the worst highest.
    pub(crate) fn severity(&self) -> impl Ord + use<> {
        (self.status == Status::Error, self.fails_the_run(false), self.findings.len())
    }

    /// Whether it makes the verdict `fail`.
    pub fn fails_the_run(&self, strict: bool) -> bool {
        match self.status {
            Status::Failed => {
                self.level.counts(strict) || self.findings.iter().any(|it| it.level.counts(strict))
            }
            status => status == Status::Error,
        }
    }
}
