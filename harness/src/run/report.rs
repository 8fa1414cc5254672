//! Building the [`Report`] of a run.

use std::{collections::BTreeSet, time::Duration};

use anyhow::{Result, bail};
use career_cases::{Subject, Suite};

use super::{RunContext, Selection, schedule::Finished};
use crate::{
    host::Host,
    model::{
        Adapter, CaseResult, Core, Coverage, Execution, Report, Scope, Status, Verdict,
        not_certified, stored,
    },
    text::{count, excerpt},
};

pub(crate) fn build(
    context: &RunContext,
    suite: &Suite,
    selection: &Selection,
    Finished { mut results, stopped_early }: Finished,
    took: Duration,
) -> Result<Report> {
    let strict = context.options.strict;
    if !stopped_early {
        require_a_case_of_each_subject(suite, &results)?;
    }
    results.extend(context.known_failures.unmatched(suite));
    let failed = results.iter().any(|case| case.fails_the_run(strict));
    let unsharded = Selection { partition: None, ..selection.clone() };
    let (host, filters) = (Host::here(), selection.describe_filters());
    let mut report = Report {
        format: Report::FORMAT,
        verdict: if failed { Verdict::Fail } else { Verdict::Pass },
        complete: filters.is_empty()
            && selection.partition.is_none()
            && !stopped_early
            && results.iter().all(|case| case.status != Status::Unsupported),
        not_certified: Vec::new(),
        stopped_early,
        target: host.target_key().to_owned(),
        execution: if host.emulator.is_some() { Execution::Emulated } else { Execution::Native },
        emulator: host.emulator.clone(),
        build: host.build_key().to_owned(),
        harness: env!("CARGO_PKG_VERSION").to_owned(),
        release: context.config.release.version.to_string(),
        release_targets: context.config.release.targets.clone(),
        core: Core::identify(context.config.real_core.as_deref())?,
        strict,
        suite: suite.digest(),
        adapter: Adapter {
            name: excerpt(&context.hello.name),
            version: excerpt(&context.hello.version),
        },
        filters,
        scope: Scope::of(&unsharded.apply(suite)?, selection.slow),
        partition: selection.partition.map(|partition| partition.to_string()),
        duration_ms: took.as_millis() as u64,
        requirements: Coverage::of_run(&results, suite),
        cases: results,
    };
    stored::make_printable(&mut report);
    report.not_certified = not_certified::list(&[&report]);
    Ok(report)
}

/// A verdict on an adapter or a Core that no case has tested would claim what was never checked.
fn require_a_case_of_each_subject(suite: &Suite, results: &[CaseResult]) -> Result<()> {
    for (subject, noun) in [(Subject::Adapter, "adapter case"), (Subject::Core, "Core case")] {
        let is_of_subject =
            |it: &&CaseResult| suite.get(&it.id).is_some_and(|case| case.subject() == subject);
        let selected: Vec<_> = results.iter().filter(is_of_subject).collect();
        let was_tried = |case: &&CaseResult| case.has_run() || case.status == Status::Error;
        if !selected.is_empty() && !selected.iter().any(was_tried) {
            let reasons: BTreeSet<_> =
                selected.iter().filter_map(|it| it.note.as_deref()).collect();
            bail!(
                "there is no verdict, because none of the {} selected could run: {}",
                count(selected.len(), noun),
                Vec::from_iter(reasons).join("; ")
            );
        }
    }
    Ok(())
}
