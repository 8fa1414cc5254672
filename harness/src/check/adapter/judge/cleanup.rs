//! Checks that no process or descriptor outlives its call.

use career_cases::RequirementId;
use fake_career::journal::Kind;

use super::Findings;
use crate::{check::adapter::observation::Observation, model::Check, text::count};

pub(super) fn check(seen: &Observation, found: &mut Findings<'_>) {
    // A case about stopping holds descendants and probes to its own requirement.
    let stops = [RequirementId::PRC_3, RequirementId::ACQ_5];
    let stop = stops.into_iter().find(|id| found.case.covers.contains(id));
    for survivor in &seen.survivors {
        let (requirement, what) = match survivor.start.kind {
            Kind::Descendant | Kind::Escapee => {
                (stop.unwrap_or(RequirementId::PRC_5), "a descendant")
            }
            Kind::Npm => (RequirementId::ACQ_5, "a run"),
            _ if survivor.is_probe() => (stop.unwrap_or(RequirementId::PRB_5), "a probe"),
            _ => (RequirementId::PRC_3, "an operation"),
        };
        let left = format!("{what} of {} still running", survivor.start.name);
        found.breach(requirement, Check::Survivor, "no process left when the call returns", left);
    }
    if !seen.zombies.is_empty() {
        let left = format!("{} of the driver's", count(seen.zombies.len(), "zombie"));
        found.breach(RequirementId::PRC_7, Check::Leak, "every child to be waited for", left);
    }
    for (rounds, added) in &seen.descriptor_leaks {
        let left = format!("{added} more open descriptors after {rounds} more rounds");
        found.breach(RequirementId::PRC_7, Check::Leak, "no descriptor left open by a call", left);
    }
}
