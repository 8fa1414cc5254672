//! The usual Core case, which makes one call and expects one answer.

use career_cases::{
    RequirementId as Id,
    core::{CallVariation, CoreCall, CoreCase, Format},
};

use super::rules::{checked_call, require_same_bytes};
use crate::{
    model::{NotPassed, Outcome},
    subject::core::{Core, Reply, RunMode, about, describe_error, exit_status, quote, require},
};

pub(super) async fn judge(core: &Core, case: &CoreCase, requirement: Id) -> Outcome {
    let CoreCase { call, expect, same, .. } = case;
    if let Some(code) =
        expect.error.as_ref().filter(|code| !core.release.error_codes.contains(code))
    {
        return Err(NotPassed::NotApplicable(format!(
            "release {} lacks {code}",
            core.release.version
        )));
    }
    let reply = checked_call(core, call, expect).await?;
    if !expect.any {
        compare(case, &reply, requirement)?;
    }
    for variation in same {
        match variation {
            CallVariation::SplitStdin => {
                repeat(core, call, RunMode::SplitStdin, "a byte at a time").await?;
            }
            CallVariation::FromFile => repeat(core, call, RunMode::FromFile, "from a file").await?,
            CallVariation::Pretty => pretty(core, call, &reply).await?,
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
            seen.map_or("nothing there".to_owned(), |value| quote(value.to_string())),
        );
    }
    Ok(())
}

async fn repeat(core: &Core, call: &CoreCall, mode: RunMode, how: &str) -> Outcome {
    let printed = async |mode| {
        let output = core.run(call, mode).await?;
        exit_status(&output).map(|_| [output.stdout, output.stderr].concat())
    };
    let (plain, other) = (printed(RunMode::Plain).await?, printed(mode).await?);
    require_same_bytes(Id::COR_7, &plain, &other, &format!("when the document comes {how}"))
}

async fn pretty(core: &Core, call: &CoreCall, compact: &Reply) -> Outcome {
    for (format, name) in [
        (Format::Json, "--format json"),
        (Format::JsonPretty, "--format json-pretty"),
        (Format::Unspecified, "no --format"),
    ] {
        let reply = core.ask(&CoreCall { format, ..call.clone() }).await.map_err(about(name))?;
        let expected = format_args!("the values of json-compact with {name}");
        require!(reply == *compact, Id::COR_4, expected, format!("{reply} that differs"));
    }
    Ok(())
}
