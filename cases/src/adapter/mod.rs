//! Cases whose subject is an adapter: a [`World`] of fakes, one [`Call`] into it with any
//! [`Step`]s around it, and what to [`Expect`].

mod expect;
mod step;
mod world;

use std::collections::BTreeSet;

use fake_career::Faults;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    expect::{Codes, Count, EnvRule, ErrorCode, Expect, NpmRule},
    step::{Call, Input, MAIN_CALL, Mode, SideCall, Step},
    world::{Change, Core, Env, Launcher, Npm, World},
};

/// A test of an adapter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AdapterCase {
    /// What is on disk and in the environment.
    pub stage: World,
    /// What happens before the call is sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub before: Vec<Step>,
    /// The call that the case is about.
    #[serde(default)]
    pub call: Call,
    /// What happens while it is open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub during: Vec<Step>,
    /// What happens after its answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<Step>,
    /// Its answer, and what the journal shows at the end.
    pub expect: Expect,
}

/// Something that an adapter or its driver may lack.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// It can run a launcher under its package root.
    PackageLocal,
    /// It can acquire the launcher with npm.
    Acquisition,
    /// A call can be cancelled.
    Cancel,
    /// Calls can overlap.
    Concurrent,
}

impl Feature {
    /// Every feature.
    pub const ALL: [Self; 4] =
        [Self::PackageLocal, Self::Acquisition, Self::Cancel, Self::Concurrent];

    /// Its name in the driver protocol.
    pub fn name(self) -> &'static str {
        match self {
            Self::PackageLocal => "package-local",
            Self::Acquisition => "acquisition",
            Self::Cancel => "cancel",
            Self::Concurrent => "concurrent",
        }
    }
}

impl AdapterCase {
    /// Every step, in order.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.before.iter().chain(&self.during).chain(&self.after)
    }

    /// Every change to the disk, in order.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        let later = self
            .steps()
            .filter_map(|step| if let Step::Change(it) = step { Some(it) } else { None });
        self.stage.changes.iter().chain(later)
    }

    /// Every fake's name and faults.
    pub fn fakes(&self) -> impl Iterator<Item = (&str, &Faults)> {
        let later = self.changes().filter_map(|change| match change {
            Change::Install { name, on, .. } | Change::Become { name, on, .. } => {
                Some((name.as_str(), on))
            }
            _ => None,
        });
        self.stage.fakes().chain(later)
    }

    /// The features that the case cannot do without.
    pub fn needs(&self) -> BTreeSet<Feature> {
        let overlaps = |step: &Step| matches!(step, Step::Begin(call) if !call.second_host);
        let interrupts = |step: &Step| match step {
            Step::Call(call) => !call.second_host,
            _ => matches!(step, Step::Warm | Step::Env(_)),
        };
        Feature::ALL
            .into_iter()
            .filter(|feature| match feature {
                Feature::PackageLocal => self.stage.local.is_some(),
                Feature::Acquisition => self.stage.acquired.is_some(),
                Feature::Cancel => self.steps().any(|step| matches!(step, Step::Cancel(_))),
                Feature::Concurrent => {
                    self.steps().any(overlaps) || self.during.iter().any(interrupts)
                }
            })
            .collect()
    }

    /// Catches a name that refers to nothing, which would otherwise check nothing.
    pub(crate) fn validate(&self) -> Result<(), String> {
        let mut calls = BTreeSet::from([MAIN_CALL]);
        let mut named: Vec<&String> = self.expect.fakes().collect();
        for step in self.steps() {
            match step {
                Step::Begin(call) if !calls.insert(&call.name) => {
                    return Err(format!("two calls are named {:?}", call.name));
                }
                Step::Cancel(call) | Step::Finish(call) if !calls.contains(call.as_str()) => {
                    return Err(format!(
                        "no call named {call:?} has begun; the case's own is {MAIN_CALL:?}"
                    ));
                }
                Step::Await(fake) => named.push(fake),
                _ => {}
            }
        }
        if let Some(name) = named.iter().find(|name| self.fakes().all(|(fake, _)| fake != **name)) {
            return Err(format!("the stage has no fake named {name:?}"));
        }
        if self.expect.result == Some(false) && self.expect.error.is_empty() {
            return Err("`result = false` needs an `error`".into());
        }
        Ok(())
    }
}
