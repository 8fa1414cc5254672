//! The random choices that make up a sequence. The first choice in each list is the simplest, and
//! shrinking moves toward it.

use std::collections::BTreeSet;

use proptest::{collection::vec, option, prelude::*, sample::select, strategy::Union};

use super::request::{Behaviour, Invalid, Request};
use crate::{Level, adapter::Feature};

/// One of the three executable Cores of a sequence, from 0.
pub(super) type CoreId = usize;

/// What is at the path of a Core or launcher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Install {
    Compatible,
    Absent,
    Incompatible,
}

/// The value of `CAREER_CLI_PATH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Override {
    Unset,
    Core(CoreId),
    Relative,
}

/// The disk and environment at the start of a sequence, and later in the model.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) cores: [Install; 3],
    pub(super) local: Install,
    pub(super) has_npm: bool,
    pub(super) is_offline: bool,
    pub(super) explicit: Override,
    /// The Cores whose folders are on `PATH`, in order.
    pub(super) path: Vec<CoreId>,
    /// The name of the stage's folder, if it is an awkward one.
    pub(super) folder: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub(super) enum Event {
    Call(Request, Behaviour),
    Refused(Request, Invalid),
    /// A call whose Core hangs until its short timeout.
    TimedOut(Request),
    /// A call that is cancelled while its Core waits.
    Cancelled(Request),
    /// A call during which the first catalog probe fails, if the route must be searched for.
    ProbeFails(Request),
    /// A call during which npm fails, if it is run.
    NpmFails(Request),
    /// A call whose Core waits until `Release`, the next `Hold` or the end of the sequence.
    Hold(Request, Behaviour),
    Release,
    /// Calls that are all sent before any is waited for.
    Burst(Vec<Request>),
    SetOverride(Override),
    SetPath(Vec<CoreId>),
    SetOffline(bool),
    SetUnrelatedVariable,
    Replace(CoreId, Install),
    RemoveLauncher,
}

impl Layout {
    pub(super) fn strategy(features: &BTreeSet<Feature>) -> impl Strategy<Value = Self> + use<> {
        use Install::{Absent, Compatible, Incompatible};
        const FOLDERS: &[&str] = &["Zoë's  tools", "a&b (c)=%d,", "--e\u{301}王 #[1]"];

        let has_npm = features.contains(&Feature::Acquisition);
        let core = || select(&[Compatible, Compatible, Compatible, Absent, Incompatible][..]);
        let local = select(match (features.contains(&Feature::PackageLocal), has_npm) {
            (false, _) => &[Absent][..],
            (true, false) => &[Compatible],
            (true, true) => &[Absent, Compatible, Incompatible],
        });
        (
            [core(), core(), core()],
            local,
            explicit(features),
            path(features),
            option::of(select(FOLDERS)),
        )
            .prop_map(move |(cores, local, explicit, path, folder)| Self {
                cores,
                local,
                has_npm,
                is_offline: !has_npm,
                explicit,
                path,
                folder,
            })
    }
}

impl Event {
    pub(super) fn strategy(
        features: &BTreeSet<Feature>,
        level: Level,
    ) -> Union<BoxedStrategy<Self>> {
        let has = |feature| u32::from(features.contains(&feature));
        let hardened = u32::from(level == Level::Hardened);
        let (request, behaviour) = (Request::strategy, || Behaviour::strategy(level));
        // Only a hardened adapter must notice that its Core was swapped for another.
        let installs = &[Install::Absent, Install::Compatible, Install::Incompatible];
        let install = select(&installs[..2 + hardened as usize]);
        let choices = [
            (20, (request(), behaviour()).prop_map(|(it, how)| Self::Call(it, how)).boxed()),
            (
                2,
                (request(), Invalid::strategy())
                    .prop_map(|(it, how)| Self::Refused(it, how))
                    .boxed(),
            ),
            (1, request().prop_map(Self::TimedOut).boxed()),
            (3 * has(Feature::Cancel), request().prop_map(Self::Cancelled).boxed()),
            (2, request().prop_map(Self::ProbeFails).boxed()),
            (has(Feature::Acquisition), request().prop_map(Self::NpmFails).boxed()),
            (
                4 * has(Feature::Concurrent),
                (request(), behaviour()).prop_map(|(it, how)| Self::Hold(it, how)).boxed(),
            ),
            (2 * has(Feature::Concurrent), Just(Self::Release).boxed()),
            (3 * has(Feature::Concurrent), vec(request(), 2..5).prop_map(Self::Burst).boxed()),
            (3, explicit(features).prop_map(Self::SetOverride).boxed()),
            (3, path(features).prop_map(Self::SetPath).boxed()),
            (has(Feature::Acquisition), any::<bool>().prop_map(Self::SetOffline).boxed()),
            (1, Just(Self::SetUnrelatedVariable).boxed()),
            (3, (0..3usize, install).prop_map(|(core, with)| Self::Replace(core, with)).boxed()),
            (hardened * has(Feature::PackageLocal), Just(Self::RemoveLauncher).boxed()),
        ];
        Union::new_weighted(choices.into_iter().filter(|(weight, _)| *weight > 0).collect())
    }
}

/// With a launcher to reach, the override is mostly unset and `PATH` is often empty.
fn launcher_weight(features: &BTreeSet<Feature>) -> u32 {
    if features.contains(&Feature::PackageLocal) { 20 } else { 0 }
}

fn explicit(features: &BTreeSet<Feature>) -> impl Strategy<Value = Override> + use<> {
    prop_oneof![
        8 + launcher_weight(features) => Just(Override::Unset),
        7 => (0..3usize).prop_map(Override::Core),
        1 => Just(Override::Relative),
    ]
}

fn path(features: &BTreeSet<Feature>) -> impl Strategy<Value = Vec<CoreId>> + use<> {
    prop_oneof![
        10 => vec(0..3usize, 1..4),
        1 + launcher_weight(features) => Just(Vec::new()),
    ]
}
