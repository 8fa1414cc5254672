use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use anyhow::{Context, Result, bail};
use career_cases::Subject;
use career_matrix::Target;

use super::{Gate, Rule, narrow, rules, shards};
use crate::{
    model::{Column, CoreKind, Execution, Overview, Place, Report, Verdict},
    text::{count, printable},
};

/// The reports that a CI matrix handed in. There is at least one, and none is there twice.
pub(crate) struct Matrix(Vec<Filed>);

/// A report, and the name to blame it by.
pub(super) struct Filed {
    pub(super) name: String,
    pub(super) report: Report,
}

impl Matrix {
    pub(crate) fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut filed: Vec<Filed> = Vec::new();
        for path in paths {
            let (name, report) = (printable(&path.display().to_string()), Report::read(path)?);
            if let Some(earlier) = filed.iter().find(|it| is_the_same_run(&it.report, &report)) {
                let shard = report.partition.as_ref().map(|it| format!("shard {it} of "));
                let (shard, place) = (shard.unwrap_or_default(), Place::of(&report));
                bail!("the report {name} repeats {}: both are of {shard}{place}", earlier.name);
            }
            filed.push(Filed { name, report });
        }
        Ok(Self(filed))
    }

    /// Judges every report, and requires each of `targets` with each of `cores`. Without the
    /// former it requires the release's targets, and without the latter the Cores that occur.
    pub(crate) fn judge(
        &self,
        targets: &[&Target],
        cores: &[CoreKind],
    ) -> Result<(Gate, Overview<'_>)> {
        let first = &self.0.first().context("there is no report")?.report;
        let targets = narrow(&first.release_targets, targets, &first.release)?;
        let occurring = self.reports().map(|report| report.core.kind).filter(|_| cores.is_empty());
        let cores: BTreeSet<_> = cores.iter().copied().chain(occurring).collect();
        let columns = self.columns(&targets, &cores);

        let mut problems = rules::mixtures(&self.0);
        for column in &columns {
            if column.reports.is_empty() {
                problems.push(
                    Rule::MissingTarget.broken(format!("no native report of {}", column.place)),
                );
            }
            problems.extend(shards::add_up(column));
        }
        problems.extend(self.0.iter().flat_map(rules::of_one));

        let verdict = if problems.is_empty() { Verdict::Pass } else { Verdict::Fail };
        let overview = Overview {
            verdict,
            subject: first.subject(&match targets[..] {
                [only] => only.to_owned(),
                _ => count(targets.len(), "target"),
            }),
            problems: problems.iter().map(|problem| problem.message.clone()).collect(),
            gaps: self.gaps(first, &targets, &cores),
            columns,
        };
        let gate = Gate {
            format: Gate::FORMAT,
            verdict,
            release: first.release.clone(),
            targets: targets.into_iter().map(String::from).collect(),
            cores: cores.into_iter().collect(),
            reports: self.0.iter().map(|filed| filed.name.clone()).collect(),
            problems,
            not_certified: overview.gaps.clone(),
        };
        Ok((gate, overview))
    }

    fn reports(&self) -> impl Iterator<Item = &Report> {
        self.0.iter().map(|filed| &filed.report)
    }

    /// A column for each place that reported, and an empty one for each that had to and did not.
    fn columns<'r>(&'r self, targets: &[&'r str], cores: &BTreeSet<CoreKind>) -> Vec<Column<'r>> {
        let mut places = BTreeMap::<Place<'_>, Vec<&Report>>::new();
        self.reports().for_each(|report| places.entry(Place::of(report)).or_default().push(report));
        for (&target, &core) in
            targets.iter().flat_map(|it| cores.iter().map(move |core| (it, core)))
        {
            let due = Place { target, execution: Execution::Native, build: target, core };
            if !places.keys().any(|place| Place { build: target, ..*place } == due) {
                places.insert(due, Vec::new());
            }
        }
        let mut columns: Vec<_> =
            places.into_iter().map(|(place, reports)| Column { place, reports }).collect();
        columns.sort_by_key(|Column { place, .. }| {
            (Target::all().iter().position(|it| it.key == place.platform()), place.execution)
        });
        columns
    }

    /// What even a pass would leave open, because nobody asked for it.
    fn gaps(&self, first: &Report, targets: &[&str], cores: &BTreeSet<CoreKind>) -> Vec<String> {
        let others = first.release_targets.iter().map(String::as_str);
        let others: Vec<_> = others.filter(|key| !targets.contains(key)).collect();
        let lacks =
            |subject| !self.reports().any(|report| report.scope.subjects.contains(&subject));
        let gaps = [
            (!others.is_empty(), &*others.join(", ")),
            (!cores.contains(&CoreKind::Real), "a real Core"),
            (lacks(Subject::Adapter), "the adapter cases"),
            (self.reports().any(|report| !report.scope.slow), "the slow cases"),
        ];
        gaps.into_iter().filter(|(is_open, _)| *is_open).map(|(_, gap)| gap.to_owned()).collect()
    }
}

fn is_the_same_run(a: &Report, b: &Report) -> bool {
    Place::of(a) == Place::of(b)
        && (&a.release, &a.suite, &a.filters, &a.partition)
            == (&b.release, &b.suite, &b.filters, &b.partition)
}
