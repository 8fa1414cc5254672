use std::{collections::BTreeSet, time::Duration};

use anyhow::Result;
use career_cases::Suite;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseResult, Core, Coverage, Execution, Scope, Status, Tone};
use crate::{
    host::Host,
    run::{Selection, Session},
    text::{count, excerpt},
};

/// What one run found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The version of this format.
    pub format: u32,
    /// Whether anything that counts failed.
    pub verdict: Verdict,
    /// False after a filter, a shard or an unsupported case.
    pub complete: bool,
    /// The host's target, or `unknown`.
    pub target: String,
    /// Whether the harness ran there natively.
    pub execution: Execution,
    /// What translated it, if it did not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub emulator: Option<String>,
    /// The target that the harness was built for, or `unknown`.
    pub build: String,
    /// The harness's version.
    pub harness: String,
    /// The version of Core that the cases were run for.
    pub release: String,
    /// The targets that this release ships for.
    pub release_targets: Vec<String>,
    /// The Core that answered.
    pub core: Core,
    /// Whether hardened cases counted.
    pub strict: bool,
    /// The SHA-256 of the case files.
    pub suite: String,
    /// The adapter under test.
    pub adapter: Adapter,
    /// The filters that selected the cases.
    pub filters: Vec<String>,
    /// What was selected.
    pub scope: Scope,
    /// The shard, as `K/N`.
    pub partition: Option<String>,
    /// How long the run took.
    pub duration_ms: u64,
    /// Each requirement that the cases cover, and whether it holds.
    pub requirements: Vec<Coverage>,
    /// Each case, in the order of their ids.
    pub cases: Vec<CaseResult>,
}

/// A run's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Nothing that counts failed.
    Pass,
    /// Something did.
    Fail,
}

/// An adapter, as its driver introduced it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Adapter {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: String,
}

impl Verdict {
    /// How it is announced.
    pub(crate) fn banner(self) -> (Tone, &'static str) {
        match self {
            Self::Pass => (Tone::Good, "PASS"),
            Self::Fail => (Tone::Bad, "FAIL"),
        }
    }
}

impl Report {
    pub(super) const FORMAT: u32 = 1;

    pub(crate) fn new(
        session: &Session,
        suite: &Suite,
        selection: &Selection,
        cases: Vec<CaseResult>,
        took: Duration,
    ) -> Result<Self> {
        let host = Host::here();
        let unsharded = Selection { partition: None, ..selection.clone() };
        let strict = session.options.strict;
        let failed = cases.iter().any(|case| case.fails_the_run(strict));
        let mut report = Self {
            format: Self::FORMAT,
            verdict: if failed { Verdict::Fail } else { Verdict::Pass },
            complete: false,
            target: host.target_key().to_owned(),
            execution: if host.emulator.is_some() {
                Execution::Emulated
            } else {
                Execution::Native
            },
            emulator: host.emulator.clone(),
            build: host.build_key().to_owned(),
            harness: env!("CARGO_PKG_VERSION").to_owned(),
            release: session.setting.release.version.to_string(),
            release_targets: session.setting.release.targets.clone(),
            core: Core::identify(session.setting.real_core.as_deref())?,
            strict,
            suite: suite.digest(),
            adapter: Adapter {
                name: excerpt(&session.hello.name),
                version: excerpt(&session.hello.version),
            },
            filters: selection.filters.iter().map(|filter| filter.text.clone()).collect(),
            scope: Scope::of(&unsharded.apply(suite)?, selection.slow),
            partition: selection.partition.map(|partition| partition.to_string()),
            duration_ms: took.as_millis() as u64,
            requirements: Coverage::of(&cases),
            cases,
        };
        report.complete = report.not_certified().is_empty();
        report.make_printable();
        Ok(report)
    }

    /// The cases with this status.
    pub fn with_status(&self, status: Status) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(move |case| case.status == status)
    }

    /// What was tested on `machine`, as the verdict's line says it.
    pub(crate) fn subject(&self, machine: &str) -> String {
        let (Adapter { name, version }, release) = (&self.adapter, &self.release);
        format!("{name} {version} with Core {release} on {machine}, {} cases", self.levels())
    }

    /// The levels that counted.
    pub(crate) fn levels(&self) -> &'static str {
        if self.strict { "required and hardened" } else { "required" }
    }

    /// How it ran: natively, or under what.
    pub(crate) fn manner(&self) -> String {
        match self.execution {
            Execution::Native => "natively".to_owned(),
            Execution::Emulated => {
                format!("under {}", self.emulator.as_deref().unwrap_or("an emulator"))
            }
        }
    }

    /// What this run leaves open, each as a phrase.
    pub fn not_certified(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        if !self.filters.is_empty() {
            gaps.push(format!("the cases outside {}", excerpt(&self.filters.join(", "))));
        }
        gaps.extend(self.partition.iter().map(|shard| format!("the cases outside shard {shard}")));
        let lacks = self.cases.iter().flat_map(|case| &case.lacks);
        let lacks: BTreeSet<&str> = lacks.map(|feature| feature.name()).collect();
        if !lacks.is_empty() {
            let cases = count(self.with_status(Status::Unsupported).count(), "case");
            gaps.push(format!("{} ({cases})", Vec::from_iter(lacks).join(", ")));
        }
        gaps
    }
}
