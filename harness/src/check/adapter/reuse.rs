//! [`SpareDriver`]: a driver process that one worker keeps between cases.
//!
//! Starting Node, Python or a JVM costs more than most cases do. A driver with the `restart`
//! feature takes `start` again, and makes a fresh adapter in the same process.

use std::cell::{Cell, RefCell};

use career_cases::{
    Case, RequirementId,
    adapter::{AdapterCase, Step},
};

use crate::subject::driver::Connection;

/// The requirements about what an adapter leaves behind, besides the whole privacy group.
const LEAKS: [RequirementId; 3] =
    [RequirementId::PRC_5, RequirementId::PRC_7, RequirementId::PRC_8];

/// Holds at most one idle driver. Dropping it kills that driver.
#[derive(Default)]
pub(crate) struct SpareDriver {
    idle: RefCell<Option<Connection>>,
    was_taken: Cell<bool>,
}

impl SpareDriver {
    pub(super) fn take(&self) -> Option<Connection> {
        self.idle.take().inspect(|_| self.was_taken.set(true))
    }

    pub(super) fn put(&self, driver: Connection) {
        self.idle.replace(Some(driver));
    }

    /// Whether a case has run in a used driver since this was last asked.
    pub(crate) fn was_reused(&self) -> bool {
        self.was_taken.take()
    }

    /// Kills the idle driver, so that the next case starts a new one.
    pub(crate) fn discard(&self) {
        self.idle.take();
    }
}

/// A case about leaks must see its driver from its start to its exit: a log can be flushed or a
/// file written only at the end, and an earlier case's leak would be counted as this one's.
pub(super) fn needs_its_own_driver(case: &Case, body: &AdapterCase) -> bool {
    let is_about_leaks = |id: &RequirementId| {
        LEAKS.contains(id) || id.get().group() == RequirementId::PRV_1.get().group()
    };
    case.covers.iter().any(is_about_leaks)
        || body.steps().any(|step| matches!(step, Step::Repeat { .. }))
        || body.side_calls().any(|call| call.second_host)
        || crate::os::stage::shell_setup(&body.stage).is_some()
}
