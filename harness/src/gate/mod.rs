//! The gate: whether a set of reports, taken together, certifies a release on its targets.
//!
//! [`plan`] says which runs a CI matrix must make. [`Matrix`] reads their reports and sorts them
//! into columns, [`rules`] finds what is wrong with the set, and a [`Gate`] is the answer.

mod matrix;
pub(crate) mod plan;
mod rules;
mod shards;

use anyhow::{Result, ensure};
use career_matrix::Target;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::matrix::Matrix;
use crate::model::{CoreKind, Verdict};

/// What `matrix merge` decided.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Gate {
    /// The version of this format.
    format: u32,
    /// `pass` if there are no problems.
    pub(crate) verdict: Verdict,
    /// The version of Core that the first report is for.
    release: String,
    /// The targets that had to pass.
    targets: Vec<String>,
    /// The Cores that each had to pass with.
    cores: Vec<CoreKind>,
    /// The files that were read.
    reports: Vec<String>,
    /// Why the verdict is `fail`.
    problems: Vec<Problem>,
    /// What the verdict does not speak for.
    not_certified: Vec<String>,
}

/// One reason to keep the gate shut.
#[derive(Debug, Serialize, JsonSchema)]
struct Problem {
    /// The rule that was broken.
    rule: Rule,
    /// How, and by which report or target.
    message: String,
}

/// What keeps the gate shut.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Rule {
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

impl Gate {
    const FORMAT: u32 = 1;
}

impl Rule {
    fn broken(self, message: String) -> Problem {
        Problem { rule: self, message }
    }
}

/// A release's targets, or those of them that `--targets` names.
fn narrow<'r>(shipped: &'r [String], asked: &[&Target], release: &str) -> Result<Vec<&'r str>> {
    for Target { key, .. } in asked {
        ensure!(
            shipped.contains(key),
            "Core {release} does not ship for {key}, only for {}",
            shipped.join(", ")
        );
    }
    ensure!(!shipped.is_empty(), "Core {release} ships for no target");
    let is_asked = |key: &&str| asked.is_empty() || asked.iter().any(|target| target.key == *key);
    Ok(shipped.iter().map(String::as_str).filter(is_asked).collect())
}
