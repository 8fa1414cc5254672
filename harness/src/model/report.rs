//! [`Report`]: the result of one run, which is also the format of `run --json`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Area, CaseResult, Core, Coverage, Execution, Scope, Status, Tone};

/// What one run found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The version of this format.
    pub format: u32,
    /// Whether anything that counts failed.
    pub verdict: Verdict,
    /// False after a filter, a shard, an unsupported case or an early stop.
    pub complete: bool,
    /// What the verdict does not speak for. Each item is a phrase.
    #[serde(default)]
    pub not_certified: Vec<String>,
    /// Whether `--fail-fast` ended the run before every selected case had run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stopped_early: bool,
    /// The host's target, or `unknown`.
    pub target: String,
    /// Whether the harness ran there natively.
    pub execution: Execution,
    /// The emulator that it ran under, if any.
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
    /// The cases that were selected, counting those of other shards.
    pub scope: Scope,
    /// The shard, as `K/N`.
    pub partition: Option<String>,
    /// How long the run took, in milliseconds.
    pub duration_ms: u64,
    /// Each requirement that the cases cover, and whether it holds.
    pub requirements: Vec<Coverage>,
    /// Each case, in the order of their ids.
    pub cases: Vec<CaseResult>,
}

/// Whether a run passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Nothing that counts failed.
    Pass,
    /// Something that counts failed.
    Fail,
}

/// An adapter, as its driver introduced it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Adapter {
    /// The adapter's name.
    pub name: String,
    /// The adapter's version.
    pub version: String,
}

impl Verdict {
    /// Its colour and its word.
    pub(crate) fn label(self) -> (Tone, &'static str) {
        match self {
            Self::Pass => (Tone::Good, "PASS"),
            Self::Fail => (Tone::Bad, "FAIL"),
        }
    }
}

impl Report {
    pub(crate) const FORMAT: u32 = 1;

    /// The cases with this status.
    pub fn with_status(&self, status: Status) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(move |case| case.status == status)
    }

    /// Whether any case of this area was run and judged.
    pub(crate) fn has_run(&self, area: Area) -> bool {
        self.cases.iter().any(|case| case.has_run() && case.is_a_case() && case.area() == area)
    }

    /// What was tested on `machine`, as the verdict's line says it.
    pub(crate) fn subject(&self, machine: &str) -> String {
        let Adapter { name, version } = &self.adapter;
        let adapter = self.has_run(Area::Adapter).then(|| format!("{name} {version} with "));
        let (adapter, release) = (adapter.unwrap_or_default(), &self.release);
        format!("{adapter}Core {release} on {machine}, {} cases", self.levels())
    }

    /// The levels that counted.
    pub(crate) fn levels(&self) -> &'static str {
        if self.strict { "required and hardened" } else { "required" }
    }

    /// How it ran: natively, or under what.
    pub(crate) fn describe_execution(&self) -> String {
        match self.execution {
            Execution::Native => "natively".to_owned(),
            Execution::Emulated => {
                format!("under {}", self.emulator.as_deref().unwrap_or("an emulator"))
            }
        }
    }
}
