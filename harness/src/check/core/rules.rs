//! The rules that hold for every call, whether or not its case asks for them.

use std::{collections::BTreeSet, fmt::Display};

use career_cases::{
    RequirementId as Id,
    core::{CoreCall, Expect},
};
use jsonschema::draft202012;
use serde_json::{Value, json};

use crate::{
    model::Outcome,
    subject::core::{
        Core, ERROR_SCHEMA, Reply, RunMode, breach, describe_schema_error, exit_status, quote,
        require,
    },
};

/// The output schema of the operations that print a schema.
pub(super) const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

/// Makes `call` under every rule. `expect` may give the exit status of its error code.
pub(super) async fn checked_call(core: &Core, call: &CoreCall, expect: &Expect) -> Outcome<Reply> {
    let first = core.run(call, RunMode::Plain).await?;
    let reply = Reply::read(&first, call.format, &core.release)?;
    match &reply {
        Reply::Error { exit, envelope } => {
            let documented = expect.exit_for(envelope.code());
            let expected = format_args!("exit {documented} with {}", envelope.code());
            require!(*exit == documented, Id::COR_4, expected, format!("exit {exit}"));
            require_valid(core, &json!(envelope), ERROR_SCHEMA, Id::COR_4).await?;
        }
        Reply::Result(result) => {
            let descriptor = call.operation.as_ref().and_then(|it| core.release.descriptor(it));
            if let Some(descriptor) = descriptor {
                require_valid(core, result, &descriptor.output_schema_id, Id::COR_3).await?;
            }
        }
        Reply::Text { .. } => {}
    }
    if reply.exit() == 0 {
        let again = core.run(call, RunMode::OtherLocale).await?;
        exit_status(&again)?;
        let when = "in another locale, time zone and folder";
        require_same_bytes(Id::COR_7, &first.stdout, &again.stdout, when)?;
    }
    Ok(reply)
}

/// Requires `value` to be valid under the schema that `core` publishes as `id`.
pub(super) async fn require_valid(
    core: &Core,
    value: &Value,
    id: &str,
    requirement: Id,
) -> Outcome {
    let (requirement, verdict) = match id {
        DRAFT => (Id::COR_2, draft202012::meta::validate(value)),
        _ => (requirement, core.validator(id).await?.validate(value)),
    };
    verdict.map_err(|error| {
        breach(requirement, format!("a value valid under {id}"), describe_schema_error(&error))
    })
}

pub(super) fn require_same_bytes(
    requirement: Id,
    first: &[u8],
    second: &[u8],
    when: &str,
) -> Outcome {
    require!(first == second, requirement, format!("the same bytes {when}"), {
        let at = first.iter().zip(second).take_while(|(one, other)| one == other).count();
        let from = at.saturating_sub(30);
        let near = |bytes: &[u8]| quote(&bytes[from..bytes.len().min(at + 30)]);
        format!("at byte {at}, {} and then {}", near(first), near(second))
    });
    Ok(())
}

/// Requires the same names on both sides, and says which are on one side only.
pub(super) fn require_same_names(
    requirement: Id,
    what: &str,
    expected: impl IntoIterator<Item: Display>,
    seen: impl IntoIterator<Item: Display>,
) -> Outcome {
    let expected: BTreeSet<_> = expected.into_iter().map(|name| name.to_string()).collect();
    let seen: BTreeSet<_> = seen.into_iter().map(|name| name.to_string()).collect();
    let missing = expected.difference(&seen).map(|name| format!("no {name}"));
    let extra = seen.difference(&expected).map(|name| format!("also {name}"));
    let differences: Vec<_> = missing.chain(extra).collect();
    require!(differences.is_empty(), requirement, what, differences.join("; "));
    Ok(())
}
