//! What a verdict does not speak for. A run and the gate both take their list from here.

use std::collections::{BTreeMap, BTreeSet};

use super::{Area, CoreKind, Execution, Report, Status};
use crate::text::{count, excerpt};

/// What `reports`, taken together, leave unchecked. Each item is a phrase.
pub(crate) fn list(reports: &[&Report]) -> Vec<String> {
    let mut list = Vec::new();
    let filters = reports.iter().filter(|report| !report.filters.is_empty());
    let filters: BTreeSet<_> = filters.map(|report| excerpt(&report.filters.join(", "))).collect();
    list.extend(filters.iter().map(|filters| format!("the cases outside {filters}")));
    // The gate fails unless its shards add up, so only a single shard needs the warning.
    if let [Report { partition: Some(shard), .. }] = reports {
        list.push(format!("the cases outside shard {shard}"));
    }
    if reports.iter().any(|report| report.stopped_early) {
        list.push("the cases after the first failure".to_owned());
    }
    list.extend(unsupported(reports));

    let real = || reports.iter().filter(|report| report.core.kind == CoreKind::Real);
    let lacks_package = real().next().is_none() || real().any(|it| !it.has_run(Area::Package));
    list.extend(not_applicable(reports, lacks_package));
    let missing = [
        (!reports.iter().any(|it| it.has_run(Area::Adapter)), "the adapter"),
        (reports.iter().any(|report| !report.scope.slow), "the slow cases"),
        (!real().any(|report| report.has_run(Area::Core)), "a real Core"),
        (lacks_package, "the package"),
    ];
    list.extend(missing.into_iter().filter(|(is_missing, _)| *is_missing).map(|it| it.1.into()));
    list.extend(other_targets(reports));
    list
}

fn unsupported(reports: &[&Report]) -> Option<String> {
    let cases = || reports.iter().flat_map(|report| report.with_status(Status::Unsupported));
    let features: BTreeSet<_> = cases().flat_map(|case| &case.lacks).map(|it| it.name()).collect();
    let ids: BTreeSet<_> = cases().map(|case| &case.id).collect();
    (!features.is_empty())
        .then(|| format!("{} ({})", Vec::from_iter(features).join(", "), count(ids.len(), "case")))
}

/// The cases that were passed over for what the Core or its install lacks, by reason.
fn not_applicable(reports: &[&Report], lacks_package: bool) -> impl Iterator<Item = String> {
    let mut by_reason = BTreeMap::<&str, BTreeSet<&str>>::new();
    for case in reports.iter().flat_map(|report| report.with_status(Status::NotApplicable)) {
        if case.is_left_unchecked() && !(lacks_package && case.area() == Area::Package) {
            by_reason.entry(case.note.as_deref().unwrap_or_default()).or_default().insert(&case.id);
        }
    }
    by_reason.into_iter().map(|(reason, ids)| {
        format!("{} not applicable ({})", count(ids.len(), "case"), excerpt(reason))
    })
}

fn other_targets(reports: &[&Report]) -> Option<String> {
    let is_covered = |target: &str| {
        reports.iter().any(|it| it.target == target && it.execution == Execution::Native)
    };
    let all = &reports.first()?.release_targets;
    let others: Vec<_> = all.iter().map(String::as_str).filter(|key| !is_covered(key)).collect();
    match (others.len(), all.len() - others.len()) {
        (0, _) => None,
        (_, 0) => Some("any target, since no run was native on one".to_owned()),
        (2.., 1) => Some(format!("the {} other targets", others.len())),
        _ => Some(format!("other targets ({})", others.join(", "))),
    }
}
