//! The usual Core case, which makes one call and expects one answer.

use career_cases::{
    RequirementId as Id,
    core::{CallVariation, CoreCall, CoreCase, ExpectedAnswer, OtherInput, OutputFormat},
};
use serde_json::Value;

use super::{compare::require_same_bytes, rules::Rules};
use crate::{
    model::{NotPassed, Outcome},
    subject::core::{
        Core, Reply, RunMode, describe_error, exit_status, name_subject_in_failure, quote, require,
        requirement_failure,
    },
};

pub(super) async fn judge(rules: Rules<'_>, case: &CoreCase, requirement: Id) -> Outcome {
    let (core, CoreCase { call, expect, same, .. }) = (rules.core, case);
    if let Some(code) =
        expect.error.as_ref().filter(|code| !core.release.error_codes.contains(code))
    {
        return Err(NotPassed::NotApplicable(format!(
            "release {} lacks {code}",
            core.release.version
        )));
    }
    let reply = rules.call(call, expect).await?;
    if !expect.any {
        compare(case, &reply, requirement)?;
    }
    if let Some(other) = &case.same_as {
        compare_inputs(rules, call, &reply, other, requirement).await?;
    }
    for variation in same {
        match variation {
            CallVariation::SplitStdin => {
                require_same_in_mode(core, call, RunMode::SplitStdin, "a byte at a time").await?;
            }
            CallVariation::FromFile => {
                require_same_in_mode(core, call, RunMode::FromFile, "from a file").await?;
            }
            CallVariation::Pretty => check_pretty_output(core, call, &reply).await?,
        }
    }
    Ok(())
}

fn compare(CoreCase { call, expect, .. }: &CoreCase, reply: &Reply, requirement: Id) -> Outcome {
    let path = expect.field_path.as_ref().map(|path| call.input.field_path(path));
    let is_right = match (&expect.error, reply) {
        (None, _) => reply.exit() == 0,
        (Some(_), Reply::Result(_)) => false,
        (Some(code), Reply::Error { envelope, .. }) => {
            envelope.code() == code && envelope.field_path() == path.as_deref()
        }
        (Some(code), Reply::Text { exit, text }) => {
            *exit == expect.exit_for(code) && text.contains(code) && text.lines().count() == 1
        }
    };
    let expected = expect.error.as_ref().map(|code| describe_error(code, path.as_deref()));
    require!(is_right, requirement, expected.as_deref().unwrap_or("a result"), reply);

    let Reply::Result(result) = reply else { return Ok(()) };
    for (pointer, data) in &expect.result {
        let (expected, seen) = (data.value().map_err(NotPassed::Error)?, result.pointer(pointer));
        require!(
            seen == Some(&expected),
            requirement,
            format!("{} at {pointer}", quote(expected.to_string())),
            describe(seen),
        );
    }
    Ok(())
}

/// Requires the result for another input to agree with `reply` in the places that `other` names.
async fn compare_inputs(
    rules: Rules<'_>,
    call: &CoreCall,
    reply: &Reply,
    other: &OtherInput,
    requirement: Id,
) -> Outcome {
    let other_call = CoreCall { input: other.input.clone(), ..call.clone() };
    let other_reply = rules.call(&other_call, &ExpectedAnswer::default()).await?;
    let (Reply::Result(result), Reply::Result(other_result)) = (reply, &other_reply) else {
        let seen = format!("{reply} and {other_reply}");
        return Err(requirement_failure(requirement, "a result for both inputs", seen));
    };
    for pointer in &other.at {
        let (expected, seen) = (other_result.pointer(pointer), result.pointer(pointer));
        let place = format_args!("{} at {pointer}, as for the other input", describe(expected));
        require!(seen.is_some() && seen == expected, requirement, place, describe(seen));
    }
    Ok(())
}

fn describe(value: Option<&Value>) -> String {
    value.map_or("nothing there".to_owned(), |value| quote(value.to_string()))
}

async fn require_same_in_mode(core: &Core, call: &CoreCall, mode: RunMode, how: &str) -> Outcome {
    let printed = async |mode| {
        let output = core.run(call, mode).await?;
        exit_status(&output).map(|_| [output.stdout, output.stderr].concat())
    };
    let (plain, other) = (printed(RunMode::Plain).await?, printed(mode).await?);
    require_same_bytes(Id::COR_7, &plain, &other, &format!("when the document comes {how}"))
}

async fn check_pretty_output(core: &Core, call: &CoreCall, compact: &Reply) -> Outcome {
    for (format, name) in [
        (OutputFormat::Json, "--format json"),
        (OutputFormat::JsonPretty, "--format json-pretty"),
        (OutputFormat::Unspecified, "no --format"),
    ] {
        let reply = core
            .ask(&CoreCall { format, ..call.clone() })
            .await
            .map_err(name_subject_in_failure(name))?;
        let expected = format_args!("the values of json-compact with {name}");
        require!(reply == *compact, Id::COR_4, expected, format!("{reply} that differs"));
    }
    Ok(())
}
