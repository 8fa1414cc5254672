//! Failures that are on record: in a user's [`mod@file`], or as the known defects of a release.
//!
//! A record excuses a case only while the case fails in just the way that it says. One that has
//! gone stale fails the run, so that the record can be trusted.

mod file;
mod signature;
mod update;

use std::{collections::BTreeMap, path::Path};

use anyhow::{Result, bail};
use career_cases::{Level, Suite};
use career_matrix::Defect;
use schemars::{Schema, generate::SchemaSettings};

pub(crate) use self::update::FileUpdate;
use self::{
    file::Entry,
    signature::{Signature, defect_of},
};
use crate::{
    model::{CaseResult, Check, Finding, Status},
    subject::core::Core,
    text::{excerpt, printable},
};

/// The records that one run is held to.
#[derive(Debug, Default)]
pub(crate) struct KnownFailures {
    /// Every entry of the file by its case, with the file and line that it is on.
    entries: BTreeMap<String, Vec<(String, Entry)>>,
    defects: Vec<Defect>,
    /// Whether `defects` are an older release's, which this Core is free to have fixed.
    defects_are_of_an_older_release: bool,
    target: String,
}

impl KnownFailures {
    pub(crate) fn load(path: Option<&Path>, core: &Core, target: &str) -> Result<Self> {
        let mut entries = BTreeMap::<_, Vec<(String, Entry)>>::new();
        if let Some(path) = path {
            for (line, entry) in file::parse(path, &file::read(path)?)? {
                let location = format!("{}:{line}", path.display());
                let others = entries.entry(entry.case.to_string()).or_default();
                if let Some((first, _)) = others.iter().find(|(_, other)| other.overlaps(&entry)) {
                    bail!(
                        "{location}: {} already has an entry for the same target, at {first}",
                        entry.case
                    );
                }
                others.push((location, entry));
            }
        }
        Ok(Self {
            entries,
            defects: core.release.known_defects.clone(),
            defects_are_of_an_older_release: core.fallback_release.is_some(),
            target: target.to_owned(),
        })
    }

    /// Whether the file has an entry for `case`, on any target.
    pub(crate) fn lists(&self, case: &career_cases::Case) -> bool {
        self.entries.contains_key(&*case.id)
    }

    /// Excuses `result` if it is on record, and fails it if its record is wrong.
    pub(crate) fn apply(&self, mut result: CaseResult) -> CaseResult {
        if !result.has_run() {
            return result;
        }
        let seen = Signature::of(&result);
        let mut entries = self.entries.get(&result.id).into_iter().flatten();
        let defect = defect_of(&self.defects, &result.id);
        let (agrees, reason, expected) =
            match (entries.find(|(_, it)| it.is_for(&self.target)), defect) {
                (Some((location, entry)), _) => (
                    entry.fails == seen,
                    &entry.reason,
                    format!("the known failure at {location}: {}", entry.fails),
                ),
                (None, Some(_)) if self.defects_are_of_an_older_release && seen.is_empty() => {
                    return result;
                }
                (None, Some(Defect { requirement, note, .. })) => (
                    seen.are_all_of(requirement),
                    note,
                    format!("the release's known defect in {requirement}"),
                ),
                (None, None) => return result,
            };
        if agrees {
            (result.status, result.note) = (Status::KnownFailure, Some(printable(reason)));
        } else {
            let seen = if seen.is_empty() {
                "the case passes now; remove that record".to_owned()
            } else {
                format!("another failure: {seen}")
            };
            result.status = Status::Failed;
            result.findings.push(wrong_record(&expected, &seen));
        }
        result
    }

    /// A failure for each entry that names no case. The whole suite counts, whatever was selected.
    pub(crate) fn unmatched(&self, suite: &Suite) -> impl Iterator<Item = CaseResult> {
        let unmatched = self.entries.iter().filter(|(id, _)| suite.get(id).is_none());
        unmatched.filter_map(|(id, entries)| {
            let expected = format!("a case for the known failure at {}", entries.first()?.0);
            let seen = format!(
                "there is no case {}; give --cases the folder that has it, or remove the entry",
                excerpt(id)
            );
            Some(CaseResult::without_a_case(id, wrong_record(&expected, &seen)))
        })
    }
}

/// The schema of a known-failures file, in the draft that editors read.
pub(crate) fn schema() -> Schema {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<file::File>()
}

/// It counts in every run, and says nothing about any requirement.
fn wrong_record(expected: &str, seen: &str) -> Finding {
    Finding::new(Check::KnownFailure, None, Level::Required, expected, seen)
}
