//! An [`AdapterCase`] tests an adapter: a [`StageSpec`] of fakes, one [`CallSpec`] with any
//! [`Step`]s around it, and the [`Expectations`] that must hold. [`sequence`] generates such cases.

mod expect;
pub mod sequence;
mod stage;
mod step;
mod validate;

use std::collections::BTreeSet;

use fake_career::{Action, Faults};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::validate::validate;
pub use self::{
    expect::{Count, EnvRule, ErrorCode, ErrorCodes, Expectations, NpmRule},
    stage::{CoreSpec, DiskChange, EnvChanges, LauncherSpec, NpmSpec, StageSpec},
    step::{CallSpec, MAIN_CALL, Mode, OptionalText, SideCall, Step},
};

/// A test of an adapter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AdapterCase {
    /// The files, fakes and environment that the adapter finds.
    pub stage: StageSpec,
    /// The steps before the call is sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub before: Vec<Step>,
    /// The call that the case is about.
    #[serde(default)]
    pub call: CallSpec,
    /// The steps while the call is open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub during: Vec<Step>,
    /// The steps after the call's answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<Step>,
    /// What the call must give, and what the journal must show at the end.
    pub expect: Expectations,
}

/// An optional ability of an adapter and its driver.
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
    /// Every step in order, with those of a repeat given once.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        [&self.before, &self.during, &self.after].into_iter().flat_map(|steps| Step::flatten(steps))
    }

    /// Every call but the case's own, in order.
    pub fn side_calls(&self) -> impl Iterator<Item = &SideCall> {
        self.steps().filter_map(|step| match step {
            Step::Call(call) | Step::Begin(call) => Some(&**call),
            _ => None,
        })
    }

    /// Every action of every fault, whether a fake's or a call's.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        let of_calls = self.side_calls().map(|call| &call.on).chain([&self.call.on]);
        let faults = self.fakes().map(|(_, faults)| faults).chain(of_calls);
        faults.flat_map(|faults| faults.0.values().flatten())
    }

    /// Every change to the disk, in order.
    pub fn changes(&self) -> impl Iterator<Item = &DiskChange> {
        let later = self
            .steps()
            .filter_map(|step| if let Step::Change(it) = step { Some(it) } else { None });
        self.stage.changes.iter().chain(later)
    }

    /// Every fake's name and faults.
    pub fn fakes(&self) -> impl Iterator<Item = (&str, &Faults)> {
        let later = self.changes().filter_map(|change| match change {
            DiskChange::Install { name, on, .. } | DiskChange::Become { name, on, .. } => {
                Some((name.as_str(), on))
            }
            _ => None,
        });
        self.stage.fakes().chain(later)
    }

    /// The features that the case cannot do without.
    pub fn needs(&self) -> BTreeSet<Feature> {
        Feature::ALL
            .into_iter()
            .filter(|feature| match feature {
                Feature::PackageLocal => self.stage.local.is_some(),
                Feature::Acquisition => self.stage.acquired.is_some(),
                Feature::Cancel => self.steps().any(|step| matches!(step, Step::Cancel(_))),
                Feature::Concurrent => self.has_overlap(),
            })
            .collect()
    }

    /// Whether the first driver is sent a call or an environment while another call is open.
    fn has_overlap(&self) -> bool {
        let mut open = BTreeSet::new();
        for (steps, is_main_open) in
            [(&self.before, false), (&self.during, true), (&self.after, false)]
        {
            if is_main_open && !open.is_empty() {
                return true;
            }
            for step in Step::flatten(steps) {
                let is_sent = match step {
                    Step::Call(call) | Step::Begin(call) => !call.second_host,
                    _ => matches!(step, Step::Warm | Step::Env(_)),
                };
                if is_sent && (is_main_open || !open.is_empty()) {
                    return true;
                }
                match step {
                    Step::Begin(call) if is_sent => drop(open.insert(&call.name)),
                    Step::Finish(name) => drop(open.remove(name)),
                    _ => {}
                }
            }
        }
        false
    }
}
