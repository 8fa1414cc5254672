//! [`Rules`] holds each call to what is always required, whether or not its case asks for it.

use career_cases::{
    RequirementId as Id,
    core::{CoreCall, ExpectedAnswer},
};
use career_matrix::Operation;
use jsonschema::draft202012;
use process_boundary::Outcome as Output;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{ValueCoverage, compare::require_same_bytes, meaning};
use crate::{
    model::{NotPassed, Outcome},
    subject::core::{
        Core, CoreCommand, ERROR_SCHEMA, Reply, RunMode, describe_schema_error, exit_status,
        require, requirement_failure,
    },
};

/// How many calls in 256 also go through the launcher. Starting Node costs as much as 20 calls.
const SAMPLED_IN_256: u8 = 2;

/// The output schema of the operations that print a schema.
pub(super) const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

/// Makes calls of one Core under every rule.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub core: &'a Core,
    /// Whether a call that succeeds is made again in another locale.
    pub repeats: bool,
    /// Where the values in results are recorded, if anywhere.
    pub coverage: Option<&'a ValueCoverage>,
}

impl Rules<'_> {
    /// Makes `call`. `expect` may give the exit status of its error code.
    pub(super) async fn call(self, call: &CoreCall, expect: &ExpectedAnswer) -> Outcome<Reply> {
        let core = self.core;
        let first = core.run(call, RunMode::Plain).await?;
        let reply = Reply::read(&first, call.format, &core.release)?;
        if let Reply::Error { exit, envelope } = &reply {
            let documented = expect.exit_for(envelope.code());
            let expected = format_args!("exit {documented} with {}", envelope.code());
            require!(*exit == documented, Id::COR_4, expected, format!("exit {exit}"));
            require_valid(core, &json!(envelope), ERROR_SCHEMA, Id::COR_4).await?;
        }
        let descriptor = call.operation.as_ref().and_then(|it| core.release.descriptor(it));
        let described =
            if let Reply::Result(result) = &reply { descriptor.zip(Some(result)) } else { None };
        if let Some((descriptor, result)) = described {
            require_valid(core, result, &descriptor.output_schema_id, Id::COR_3).await?;
            self.coverage.inspect(|coverage| coverage.record(&descriptor.operation_id, result));
        }
        if reply.exit() == 0 && self.repeats {
            let again = core.run(call, RunMode::OtherLocale).await?;
            exit_status(&again)?;
            let when = "in another locale, time zone and folder";
            require_same_bytes(Id::COR_7, &first.stdout, &again.stdout, when)?;
        }
        let stdin = call.stdin(&core.release).map_err(NotPassed::Error)?;
        if let Some((descriptor, result)) = described
            && let Ok(request) = serde_json::from_slice(&stdin)
        {
            meaning::check(&descriptor.operation_id, &request, result)?;
            require_unchanged_baseline(core, &descriptor.operation_id, &request, result).await?;
        }
        sample_launcher(core, call, &stdin, &first).await?;
        Ok(reply)
    }
}

/// An assisted result repeats the result of a plain operation, and no proposal may change that.
async fn require_unchanged_baseline(
    core: &Core,
    operation: &Operation,
    request: &Value,
    result: &Value,
) -> Outcome {
    let (member, plain) = match operation {
        Operation::ResumeEnrich => ("baseline", Operation::ResumeNormalize),
        Operation::ResumeSuggestionsReview | Operation::ResumeReplacementsReview => {
            ("baseline_analysis", Operation::ResumeAnalyze)
        }
        _ => return Ok(()),
    };
    let (Some(resume), Some(_)) = (request.get("resume"), core.release.descriptor(&plain)) else {
        return Ok(());
    };
    let when = format!("in {member} as {plain} gives for the same resume");
    match core.ask(&CoreCall::with_json(plain, resume.to_string())).await? {
        Reply::Result(expected) if expected == result[member] => Ok(()),
        Reply::Result(expected) => {
            let [expected, seen] = [&expected, &result[member]].map(Value::to_string);
            require_same_bytes(Id::COR_17, expected.as_bytes(), seen.as_bytes(), &when)
        }
        other => Err(requirement_failure(Id::COR_17, format!("the same result {when}"), other)),
    }
}

/// Where calls go straight to the binary, makes a few of them through its launcher too. The
/// document decides which, so that every run checks the same ones.
pub(crate) async fn sample_launcher(
    core: &Core,
    call: &CoreCall,
    stdin: &[u8],
    output: &Output,
) -> Outcome {
    match &core.bypassed_launcher {
        Some(launcher) if !call.close_stdout && Sha256::digest(stdin)[0] < SAMPLED_IN_256 => {
            require_launcher_agrees(core, launcher, call, output).await
        }
        _ => Ok(()),
    }
}

/// Requires `launcher` to answer `call` as the binary did in `output`.
pub(super) async fn require_launcher_agrees(
    core: &Core,
    launcher: &CoreCommand,
    call: &CoreCall,
    output: &Output,
) -> Outcome {
    let launched = core.with_command(launcher.clone()).run(call, RunMode::Plain).await?;
    let (exit, seen) = (exit_status(output)?, exit_status(&launched)?);
    let when = "from the launcher as from its binary";
    require!(exit == seen, Id::PKG_4, format!("exit {exit} {when}"), format!("exit {seen}"));
    require_same_bytes(Id::PKG_4, &output.stdout, &launched.stdout, when)?;
    require_same_bytes(Id::PKG_4, &output.stderr, &launched.stderr, when)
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
        requirement_failure(
            requirement,
            format!("a value valid under {id}"),
            describe_schema_error(&error),
        )
    })
}
