//! [`judge`] compares an observation with what its case expects, and with what every case expects.
//!
//! It is a pure function. Each module below has the checks of one topic.

mod answers;
mod cleanup;
mod difference;
mod npm;
mod privacy;
mod runs;
#[cfg(test)]
mod tests;

use career_cases::{Case, RequirementId, adapter::AdapterCase};
use fake_career::journal::Event;

use super::observation::Observation;
use crate::model::{Check, Finding, NotPassed, Outcome};

pub(super) fn judge(case: &Case, body: &AdapterCase, seen: &Observation) -> Outcome {
    for event in seen.runs.iter().flat_map(|run| &run.events) {
        if let Event::Broken(cause) = event {
            return Err(NotPassed::Error(format!(
                "the fake cannot follow the case's script: {cause}"
            )));
        }
    }
    let mut found = Findings { case, list: Vec::new() };
    if let Some(fault) = &seen.driver_fault {
        let expected = "a driver that follows the protocol";
        found.add(Finding::new(Check::Driver, None, case.level, expected, &fault.0));
    } else {
        answers::check(body, seen, &mut found);
    }
    // A call that got no answer may also lack its runs of Core and npm. Checking those would
    // report the same fault again.
    if !seen.is_cut_short() {
        runs::check(body, seen, &mut found);
        npm::check(body, seen, &mut found);
    }
    privacy::check(seen, &mut found);
    cleanup::check(seen, &mut found);

    if found.list.is_empty() {
        return Ok(());
    }
    Err(NotPassed::Failed {
        findings: found.list,
        timeline: seen.timeline.clone(),
        driver_stderr: seen.driver_stderr.clone(),
    })
}

/// The findings of one case so far.
struct Findings<'a> {
    case: &'a Case,
    list: Vec<Finding>,
}

impl Findings<'_> {
    /// Records that something which this case asks for does not hold.
    fn fail(&mut self, check: Check, expected: impl AsRef<str>, seen: impl AsRef<str>) {
        self.add(Finding::of_case(self.case, check, expected.as_ref(), seen.as_ref()));
    }

    /// Records that something which every case asks for does not hold. It counts at the level of
    /// its own requirement.
    fn breach(
        &mut self,
        id: RequirementId,
        check: Check,
        expected: impl AsRef<str>,
        seen: impl AsRef<str>,
    ) {
        self.add(Finding::of_requirement(id, check, expected.as_ref(), seen.as_ref()));
    }

    /// Adds `finding` unless it is already listed, so that a repeated fault is reported once.
    fn add(&mut self, finding: Finding) {
        if !self.list.contains(&finding) {
            self.list.push(finding);
        }
    }
}
