//! Checks of which fakes were run, and of what they were given.

use career_cases::{
    RequirementId,
    adapter::{AdapterCase, Count, EnvRule},
};
use career_matrix::Operation;
use fake_career::{Action, Stream, journal::Event};

use super::{Findings, difference::Difference};
use crate::{
    check::adapter::{
        observation::{FakeRun, Observation, ObservedCall},
        plan::Purpose,
    },
    model::{Check, Finding},
    os,
    text::{count, excerpt},
};

pub(super) fn check(body: &AdapterCase, seen: &Observation, found: &mut Findings<'_>) {
    check_counts(body, seen, found);
    check_documents(body, seen, found);
    for call in &seen.calls {
        check_arguments(call, seen, found);
        check_route(call, seen, found);
    }
    expected_arguments(body, seen, found);
    if !body.expect.faults_optional {
        faults_reached(body, seen, found);
    }
    if body.expect.polite_stop {
        polite_stop(seen, found);
    }
    for (fake, rule) in &body.expect.env {
        check_environment(fake, rule, seen, found);
    }
    if body.stage.open_file {
        let has_it =
            |run: &&FakeRun| run.start.inherited_descriptors.contains(&os::stage::OPEN_FILE);
        for run in seen.runs.iter().filter(has_it) {
            let expected = "no open file of the host's in a child";
            found.fail(Check::Environment, expected, format!("{} inherited one", run.start.name));
        }
    }
}

/// The runs of `fake` that the adapter started itself.
fn runs_of<'a>(fake: &'a str, runs: &'a [FakeRun]) -> impl Iterator<Item = &'a FakeRun> {
    runs.iter().filter(move |run| run.start.name == fake && !run.is_descendant())
}

fn is_catalog_probe(run: &FakeRun) -> bool {
    run.operation() == Some(&Operation::CoreOperations)
}

fn check_counts(body: &AdapterCase, seen: &Observation, found: &mut Findings<'_>) {
    let mut compare =
        |check, fake: &str, verb: &str, expected: Count, counts: &dyn Fn(&FakeRun) -> bool| {
            let number = runs_of(fake, &seen.runs).filter(|run| counts(run)).count();
            if !expected.admits(number) {
                let times = if expected == Count::Exactly(1) { "time" } else { "times" };
                let expected = format!("the fake `{fake}` to {verb} {expected} {times}");
                found.fail(check, expected, format!("it did so {}", count(number, "time")));
            }
        };
    let uncounted = seen
        .calls
        .iter()
        .filter(|it| matches!(it.plan.purpose, Purpose::WarmUp | Purpose::Control));
    let uncounted =
        Vec::from_iter(uncounted.flat_map(|call| seen.runs_during(call)).map(|run| &run.id));
    for (fake, _) in body.fakes() {
        let expected = body.expect.operations.get(fake).copied().unwrap_or(Count::Exactly(0));
        let counts = |run: &FakeRun| run.is_operation() && !uncounted.contains(&&run.id);
        compare(Check::Operations, fake, "run an operation", expected, &counts);
    }
    for (fake, expected) in &body.expect.probes {
        compare(Check::Probes, fake, "be asked for its catalog", *expected, &is_catalog_probe);
    }
    for (fake, expected) in &body.expect.runs {
        compare(Check::Runs, fake, "be started", *expected, &|_| true);
    }
}

/// Core may have read only the start of a document if it chose to, or if the call failed.
fn check_documents(body: &AdapterCase, seen: &Observation, found: &mut Findings<'_>) {
    let may_stop_reading =
        body.actions().any(|it| matches!(it, Action::ReadOnly(_) | Action::Close(Stream::Stdin)));
    for call in &seen.calls {
        let Some(document) = call.plan.document() else { continue };
        let may_be_cut = may_stop_reading || call.error().is_some();
        let is_start_of_some_document = |run: &FakeRun| {
            seen.calls
                .iter()
                .any(|it| it.plan.document().is_some_and(|it| it.starts_with(&run.stdin)))
        };
        let takes_document =
            call.plan.arguments(&seen.stage.release).is_some_and(|it| it.contains(&"--input"));
        for run in seen.runs_for(call).into_iter().filter(|_| takes_document) {
            if !(run.stdin == document || (may_be_cut && is_start_of_some_document(run))) {
                let Difference { at, expected, seen, mistake } =
                    Difference::between(document, &run.stdin);
                let expected =
                    format!("the document's {} bytes on Core's stdin: {expected}", document.len());
                let read =
                    format!("{} bytes, which first differ at byte {at}: {seen}", run.stdin.len());
                found.add(Finding {
                    cause: mistake.map(|mistake| format!("The document that Core gets {mistake}.")),
                    ..Finding::of_requirement(
                        RequirementId::REQ_4,
                        Check::Document,
                        &expected,
                        &read,
                    )
                });
            }
        }
    }
}

fn check_arguments(call: &ObservedCall, seen: &Observation, found: &mut Findings<'_>) {
    let Some(expected) = call.plan.arguments(&seen.stage.release) else { return };
    for run in seen
        .runs_for(call)
        .into_iter()
        .filter(|run| run.is_operation() && run.start.argv != expected)
    {
        let (expected, argv) =
            (format!("career {}", expected.join(" ")), format!("{:?}", run.start.argv));
        found.breach(RequirementId::REQ_1, Check::Argv, expected, excerpt(&argv));
    }
}

fn expected_arguments(body: &AdapterCase, seen: &Observation, found: &mut Findings<'_>) {
    let Some(expected) = &body.expect.argv else { return };
    let expected = expected.render_text(&seen.stage.variables);
    let runs = seen.runs.iter().filter(|run| run.operation() == Some(&body.call.operation));
    if !runs.clone().any(|run| run.start.argv.iter().eq(expected.split(' '))) {
        let last = runs.map(|run| excerpt(&format!("{:?}", run.start.argv))).next_back();
        found.fail(
            Check::Argv,
            format!("career {expected}"),
            last.as_deref().unwrap_or("no such run"),
        );
    }
}

/// Which fake ran a call's operation, and whether it was probed first.
fn check_route(call: &ObservedCall, seen: &Observation, found: &mut Findings<'_>) {
    let (name, runs) = (&call.plan.name, seen.runs_for(call));
    let ran =
        Vec::from_iter(runs.iter().filter(|it| it.is_operation()).map(|it| it.start.name.as_str()));
    if let Some(allowed) = &call.plan.run_by
        && (ran.len() > 1 || ran.iter().any(|fake| allowed.iter().all(|it| it != fake)))
    {
        let expected = match &allowed[..] {
            [] => format!("no run of Core for the {name} call"),
            fakes => format!("one run of `{}` for the {name} call", fakes.join("` or `")),
        };
        found.fail(Check::Operations, expected, format!("it was run by `{}`", ran.join("` and `")));
    }

    let (Some(must_probe), Some(fake)) = (call.plan.probed, ran.first()) else { return };
    let probes =
        Vec::from_iter(runs_of(fake, seen.runs_during(call)).take_while(|run| run.is_probe()));
    let mut bundles = seen.stage.release.probed_bundles.iter();
    let is_whole = probes.iter().any(|run| is_catalog_probe(run))
        && bundles.all(|id| probes.iter().any(|run| run.start.argv.contains(id)));
    let expected = match must_probe {
        true if !is_whole => format!("`{fake}` to be asked for its catalog and every bundle"),
        false if !probes.is_empty() => {
            format!("no new probe of `{fake}`, whose route is remembered,")
        }
        _ => return,
    };
    let probes = format!("it got {}", count(probes.len(), "probe"));
    found.fail(Check::Probes, format!("{expected} before the {name} call"), probes);
}

/// Keeps a case from passing for the wrong reason.
fn faults_reached(body: &AdapterCase, seen: &Observation, found: &mut Findings<'_>) {
    let follows = |run: &FakeRun, label: &str, actions: &[Action]| {
        run.events.iter().any(|event| matches!(event, Event::Fault(it) if it == label))
            && (run.has_waited() || !actions.iter().any(Action::waits))
    };
    for (fake, faults) in body.fakes() {
        for (trigger, actions) in &faults.0 {
            if !runs_of(fake, &seen.runs).any(|run| follows(run, trigger, actions)) {
                let expected = format!("the fake `{fake}` to reach its fault for {trigger}");
                found.fail(Check::Unreached, expected, "it never did");
            }
        }
    }
    for (_, fault) in seen.calls.iter().flat_map(|call| &call.plan.faults) {
        if !seen.runs.iter().any(|run| follows(run, &fault.label, &fault.actions)) {
            let expected = format!("a fake to reach the fault for {}", fault.label);
            found.fail(Check::Unreached, expected, "none did");
        }
    }
}

/// A fake that is killed just after the polite stop has no time to record it, so the two faults
/// look alike.
fn polite_stop(seen: &Observation, found: &mut Findings<'_>) {
    let Some(signal) = os::stage::polite_stop(&found.case.platforms) else { return };
    if !seen.runs.iter().flat_map(|run| &run.events).any(|event| matches!(event, Event::Signal(_)))
    {
        let expected = format!("{signal}, and then a grace period before the forced stop");
        found.fail(Check::Signal, expected, format!("no {signal}, or no grace period after it"));
    }
}

fn check_environment(fake: &str, rule: &EnvRule, seen: &Observation, found: &mut Findings<'_>) {
    for run in runs_of(fake, &seen.runs) {
        for name in &rule.keeps {
            if run.variable(name) != seen.stage.env.get(name).map(String::as_str) {
                let value = run.variable(name).map_or("it is unset".to_owned(), excerpt);
                found.fail(Check::Environment, format!("{name} passed on to {fake}"), value);
            }
        }
        for name in rule.lacks.iter().filter(|name| run.variable(name).is_some()) {
            found.fail(Check::Environment, format!("{name} kept from {fake}"), "it was passed on");
        }
    }
}
