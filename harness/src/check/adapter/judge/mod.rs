//! Comparing a record with what its case expects, and with what every case expects.

mod answers;
mod journal;
mod npm;
mod privacy;

use career_cases::{Case, RequirementId, adapter::AdapterCase};
use fake_career::journal::{Event, Kind, Process};

use super::{record::Record, timeline::timeline};
use crate::model::{Check, Finding, NotPassed, Outcome};

pub(super) fn judge(case: &Case, body: &AdapterCase, record: &Record) -> Outcome {
    let mut judge = Judge { case, body, record, findings: Vec::new() };
    if let Some(fault) = &record.driver_fault {
        let mut finding =
            Finding::of_case(case, Check::Driver, "a driver that follows the protocol", &fault.0);
        finding.requirement = None;
        judge.findings.push(finding);
    } else {
        judge.answers();
        // Where an answer is missing the journal is too, and would only repeat that.
        if record.is_whole() {
            judge.journal();
            judge.npm();
        }
    }
    judge.privacy();
    judge.survivors();

    let findings = judge.findings;
    let events = record.processes.iter().flat_map(|process| &process.events);
    if let Some(Event::Broken(cause)) =
        events.into_iter().find(|event| matches!(event, Event::Broken(_)))
    {
        return Err(NotPassed::Error(format!("the fake cannot follow the case's script: {cause}")));
    }
    if findings.is_empty() {
        return Ok(());
    }
    Err(NotPassed::Failed { findings, timeline: timeline(record)? })
}

struct Judge<'a> {
    case: &'a Case,
    body: &'a AdapterCase,
    record: &'a Record,
    findings: Vec<Finding>,
}

impl<'a> Judge<'a> {
    /// Something that the case asks for is not so.
    fn fail(&mut self, check: Check, expected: impl AsRef<str>, seen: impl AsRef<str>) {
        self.add(Finding::of_case(self.case, check, expected.as_ref(), seen.as_ref()));
    }

    /// Something that every case asks for is not so. It counts at that requirement's own level.
    fn breach(
        &mut self,
        requirement: &'static str,
        check: Check,
        expected: &str,
        seen: impl AsRef<str>,
    ) {
        self.add(Finding::of_requirement(
            RequirementId::known(requirement),
            check,
            expected,
            seen.as_ref(),
        ));
    }

    /// Five probes with one fault are one finding.
    fn add(&mut self, finding: Finding) {
        if !self.findings.contains(&finding) {
            self.findings.push(finding);
        }
    }

    fn runs_of(&self, fake: &'a str) -> impl Iterator<Item = &'a Process> + use<'a> {
        let processes = self.record.processes.iter();
        processes.filter(move |process| process.start.name == fake && !process.is_descendant())
    }

    fn survivors(&mut self) {
        let promised =
            ["PRC-3", "ACQ-5"].into_iter().find(|requirement| self.case.covers(requirement));
        for survivor in &self.record.survivors {
            let (requirement, what) = match survivor.start.kind {
                Kind::Descendant | Kind::Escapee => {
                    (promised.unwrap_or("PRC-5"), "a descendant of")
                }
                Kind::Npm => ("ACQ-5", "a run of"),
                _ if survivor.is_probe() => (promised.unwrap_or("PRB-5"), "a probe of"),
                _ => ("PRC-3", "an operation of"),
            };
            let seen = format!("{what} {} still running", survivor.start.name);
            self.breach(
                requirement,
                Check::Survivor,
                "no process left when the call returns",
                seen,
            );
        }
    }
}
