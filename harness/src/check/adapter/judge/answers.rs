//! Checks of what each call gave, and when.

use std::time::Duration;

use career_cases::{
    RequirementId,
    adapter::{AdapterCase, ErrorCode, Expectations},
};
use fake_career::journal::Digest;
use serde_json::Value;

use super::Findings;
use crate::{
    check::adapter::{
        observation::{CallEnding, Observation, ObservedCall},
        plan::Purpose,
    },
    model::{Check, Finding},
    protocol::AdapterError,
    text::excerpt,
};

pub(super) fn check(body: &AdapterCase, seen: &Observation, found: &mut Findings<'_>) {
    for call in &seen.calls {
        let is_main = call.plan.purpose == Purpose::Main;
        let whose =
            if is_main { String::new() } else { format!(" for the {} call", call.plan.name) };
        let expected = call.plan.right_answers() + &whose;
        match &call.ending {
            CallEnding::Open => {}
            CallEnding::Hung { after } => {
                found.fail(Check::Hang, expected, format!("no answer after {after:.0?}"));
            }
            CallEnding::Answered { answer: Ok(json), .. } if call.plan.accepts_result => {
                let exact = body.expect.json.as_ref().filter(|_| is_main);
                let exact = exact.map(|json| json.render_text(&seen.stage.variables));
                result(call, json, exact.as_deref(), &whose, seen, found);
            }
            CallEnding::Answered { answer: Ok(json), .. } => {
                found.fail(Check::Answer, expected, format!("a result: {}", excerpt(json)));
            }
            CallEnding::Answered { answer: Err(error), .. }
                if call.plan.errors.0.contains(&error.code) =>
            {
                nested_error(call, error, seen, found);
            }
            CallEnding::Answered { answer: Err(error), .. } => {
                let gave = format!("error {}: {}", error.code, excerpt(&error.message));
                let finding = Finding::of_case(found.case, Check::Answer, &expected, &gave);
                found.add(Finding { code: Some(error.code.to_string()), ..finding });
            }
        }
    }
    timing(&body.expect, seen, found);
}

/// A result is right only if the run that was made for its call printed it.
fn result(
    call: &ObservedCall,
    json: &str,
    exact: Option<&str>,
    whose: &str,
    seen: &Observation,
    found: &mut Findings<'_>,
) {
    let framed = |json: &str| Digest::of(&[json.as_bytes(), b"\n"].concat());
    let printed: Vec<Digest> = match exact {
        Some(exact) => vec![framed(exact)],
        None => {
            seen.runs_for(call).iter().filter_map(|run| Some(run.output()?.0.clone())).collect()
        }
    };
    if !printed.contains(&framed(json)) {
        let expected = match printed.last() {
            Some(Digest { bytes, head, .. }) => {
                format!(
                    "Core's {} bytes{whose}: {}",
                    bytes.saturating_sub(1),
                    excerpt(head.trim_end())
                )
            }
            None => {
                format!("a result{whose} from a run of Core, but no run was made for this request")
            }
        };
        found.fail(Check::Result, expected, format!("{} bytes: {}", json.len(), excerpt(json)));
    }
}

fn nested_error(
    call: &ObservedCall,
    error: &AdapterError,
    seen: &Observation,
    found: &mut Findings<'_>,
) {
    let runs = seen.runs_for(call);
    let mut envelopes =
        runs.iter().filter_map(|run| serde_json::from_str::<Value>(run.output()?.1).ok());
    let expected = match (error.code, &error.career_error) {
        (ErrorCode::CareerCliError, nested) if envelopes.any(|it| Some(&it) == nested.as_ref()) => {
            return;
        }
        (ErrorCode::CareerCliError, _) => "Core's envelope, unchanged, as career_error",
        (_, None) => return,
        (_, Some(_)) => "no career_error with this code",
    };
    let nested =
        error.career_error.as_ref().map_or("none".to_owned(), |it| excerpt(&it.to_string()));
    found.breach(RequirementId::ENV_1, Check::Envelope, expected, nested);
}

fn timing(expect: &Expectations, seen: &Observation, found: &mut Findings<'_>) {
    let Some(call) = seen.call(Purpose::Main) else { return };
    let Some((main, to_stop)) = call.took().zip(call.took_to_stop()) else { return };
    if let Some(least) = expect.at_least_ms.map(Duration::from_millis).filter(|least| main < *least)
    {
        found.fail(
            Check::Timing,
            format!("no answer before {least:?}"),
            format!("one after {main:.0?}"),
        );
    }
    let most = expect.at_most_ms.map(|it| Duration::from_millis(it).mul_f64(seen.stage.time_scale));
    if let Some((most, control)) =
        most.zip(seen.call(Purpose::Control).and_then(ObservedCall::took))
        && to_stop > most + control
    {
        let gave = format!("one after {to_stop:.1?}, while an ordinary call took {control:.0?}");
        found.fail(Check::Late, format!("an answer within {most:?} in one of three tries"), gave);
    }
}
