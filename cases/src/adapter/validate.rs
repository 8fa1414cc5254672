//! The mistakes in an adapter case that its types alone cannot show.

use std::collections::BTreeSet;

use fake_career::limit::MAX_BYTES;

use super::{AdapterCase, CallSpec, Count, MAIN_CALL, OptionalText, Step};

/// The most steps that a case may have, with every repeat written out.
const MAX_STEPS: usize = 10_000;

/// Refuses a name that refers to nothing, an expectation that nothing can meet, and a case that is
/// too large to run.
pub(crate) fn validate(case: &AdapterCase) -> Result<(), String> {
    validate_names(case)?;
    let expect = &case.expect;
    let side_answers = case.side_calls().map(|call| (call.result, &call.error));
    if side_answers
        .chain([(expect.result, &expect.error)])
        .any(|(result, error)| result == Some(false) && error.is_empty())
    {
        return Err("`result = false` needs an `error`".into());
    }
    let mut counts = [&expect.operations, &expect.probes, &expect.runs].into_iter().flatten();
    if let Some((fake, _)) =
        counts.find(|(_, count)| matches!(count, Count::Between(least, most) if least > most))
    {
        return Err(format!("the count for {fake:?} must be [least, most], in that order"));
    }
    if case
        .stage
        .folder
        .as_ref()
        .is_some_and(|name| name == ".." || name.contains(['/', '\\', ':']))
    {
        return Err("`folder` is the name of one folder, and not a path".into());
    }
    if case.stage.umask.is_some_and(|umask| umask > 0o077) {
        return Err("`umask` is at most 0o077, written in octal".into());
    }

    let total = |weight: fn(&Step) -> usize| {
        [&case.before, &case.during, &case.after]
            .into_iter()
            .fold(0, |sum: usize, steps| sum.saturating_add(sum_over_rounds(steps, weight)))
    };
    if total(|_| 1) > MAX_STEPS {
        return Err(format!("the case has more than {MAX_STEPS} steps, counting each repeat"));
    }
    let side_bytes = total(|step| match step {
        Step::Call(call) | Step::Begin(call) => document_bytes(&call.request()),
        _ => 0,
    });
    if side_bytes.saturating_add(document_bytes(&case.call)) > MAX_BYTES {
        return Err(format!("the case's documents add up to more than {MAX_BYTES} bytes"));
    }
    Ok(())
}

fn validate_names(case: &AdapterCase) -> Result<(), String> {
    let (mut begun, mut open) = (BTreeSet::from([MAIN_CALL]), BTreeSet::from([MAIN_CALL]));
    let mut fakes: Vec<&String> = case.expect.fakes().collect();
    fakes.extend(case.side_calls().flat_map(|call| call.run_by.iter().flatten()));
    for step in case.steps() {
        match step {
            Step::Begin(call) if !open.insert(&call.name) => {
                return Err(format!("two open calls are named {:?}", call.name));
            }
            Step::Begin(call) => drop(begun.insert(&call.name)),
            Step::Cancel(call) | Step::Finish(call) | Step::AwaitCall(call)
                if !begun.contains(call.as_str()) =>
            {
                return Err(format!(
                    "no call named {call:?} has begun; the case's own is {MAIN_CALL:?}"
                ));
            }
            Step::Finish(call) if call != MAIN_CALL => drop(open.remove(call.as_str())),
            Step::Await(fake) => fakes.push(fake),
            _ => {}
        }
    }
    match fakes.iter().find(|name| case.fakes().all(|(fake, _)| fake != **name)) {
        Some(name) => Err(format!("the stage has no fake named {name:?}")),
        None => Ok(()),
    }
}

fn sum_over_rounds(steps: &[Step], weight: fn(&Step) -> usize) -> usize {
    let weights = steps.iter().map(|step| match step {
        Step::Repeat { times, steps } => {
            sum_over_rounds(steps, weight).saturating_add(weight(step)).saturating_mul(*times)
        }
        _ => weight(step),
    });
    weights.fold(0, usize::saturating_add)
}

fn document_bytes(call: &CallSpec) -> usize {
    let given = match &call.input {
        Some(OptionalText::Given(bytes)) => bytes.estimated_length(),
        Some(OptionalText::Absent(_)) | None => 0,
    };
    given.max(call.pad_to.unwrap_or(0))
}
