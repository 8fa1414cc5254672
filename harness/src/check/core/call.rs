//! The usual Core case: one call, one expected answer.

use career_cases::core::{Call, CoreCase, Format, Way};

use super::{
    Core, Halt, Judged, Reply, describe_error, ensure, excerpt, process::Manner,
    reply::exit_status, rules::same_bytes,
};

pub(super) async fn judge(core: &Core, case: &CoreCase, requirement: &str) -> Judged {
    let CoreCase { call, expect, same, .. } = case;
    if let Some(code) =
        expect.error.as_ref().filter(|code| !core.release.error_codes.contains(code))
    {
        return Err(Halt::NotApplicable(format!("release {} lacks {code}", core.release.version)));
    }
    let reply = core.examine(call, expect).await?;
    if !expect.any {
        compare(case, &reply, requirement)?;
    }
    for way in same {
        match way {
            Way::SplitStdin => repeat(core, call, Manner::SplitStdin, "a byte at a time").await?,
            Way::FromFile => repeat(core, call, Manner::FromFile, "from a file").await?,
            Way::Pretty => pretty(core, call, &reply).await?,
        }
    }
    Ok(())
}

fn compare(CoreCase { call, expect, .. }: &CoreCase, reply: &Reply, requirement: &str) -> Judged {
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
    ensure!(is_right, requirement, expected.as_deref().unwrap_or("a result"), reply.describe());

    let Reply::Result(result) = reply else { return Ok(()) };
    for (pointer, data) in &expect.result {
        let (expected, seen) = (data.value().map_err(Halt::Error)?, result.pointer(pointer));
        ensure!(
            seen == Some(&expected),
            requirement,
            format!("{} at {pointer}", excerpt(expected.to_string())),
            seen.map_or("nothing there".to_owned(), |value| excerpt(value.to_string())),
        );
    }
    Ok(())
}

async fn repeat(core: &Core, call: &Call, manner: Manner, how: &str) -> Judged {
    let printed = async |manner| {
        let outcome = core.run_as(call, manner).await?;
        exit_status(&outcome).map(|_| [outcome.stdout, outcome.stderr].concat())
    };
    let (plain, other) = (printed(Manner::Plain).await?, printed(manner).await?);
    same_bytes(&plain, &other, &format!("when the document comes {how}"))
}

async fn pretty(core: &Core, call: &Call, compact: &Reply) -> Judged {
    for (format, name) in [
        (Format::Json, "--format json"),
        (Format::JsonPretty, "--format json-pretty"),
        (Format::Unspecified, "no --format"),
    ] {
        let reply =
            core.ask(&Call { format, ..call.clone() }).await.map_err(|it| it.about(name))?;
        let expected = format_args!("the values of json-compact with {name}");
        ensure!(reply == *compact, "COR-4", expected, format!("{} that differs", reply.describe()));
    }
    Ok(())
}
