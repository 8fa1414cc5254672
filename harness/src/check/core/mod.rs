//! Judging Core itself.
//!
//! An [`Opener`] turns `--core` into something that can be run, and [`judge`] runs one case on it.
//! Whatever a case asks for, every call is also held to the rules in [`reply`] and [`rules`]: framing,
//! the envelope, the canary, the Core's own schemas, no file left behind, and the same bytes twice.

mod call;
mod generated;
mod npm;
mod open;
pub(crate) mod package;
mod process;
mod published;
mod reach;
mod reply;
mod rules;
mod scratch;
mod signal;
mod survey;
mod trickle;
mod verdict;

use career_cases::core::{Check, CoreCase};

pub(crate) use self::{
    generated::Generation,
    open::{Core, FAKE, Opener},
    process::Start,
    published::ERROR_SCHEMA,
    reply::{Reply, describe_error},
    verdict::{Halt, Judged, conclude, ensure, excerpt, miss, same_names},
};

/// What Core cases need to know of the run that they are part of.
#[derive(Default)]
pub(crate) struct Context {
    pub reach: reach::Reach,
    pub generation: Generation,
}

/// Runs `case`. A wrong answer counts against `requirement`; a broken rule, against its own.
pub(crate) async fn judge(
    core: &Core,
    case: &CoreCase,
    requirement: &str,
    context: &Context,
) -> Judged {
    let core = &core.scripted_for(case)?;
    match case.check {
        Check::Answer => call::judge(core, case, requirement).await,
        Check::Generated => generated::judge(core, &case.call, context.generation).await,
        Check::Sigterm => core.ends_on_sigterm(&case.call, requirement).await,
        Check::Catalog => survey::catalog(core).await,
        Check::Capabilities => survey::capabilities(core).await,
        Check::SchemaList => survey::schema_list(core).await,
        Check::Version => survey::version(core).await,
        Check::ErrorCodes => survey::error_codes(core).await,
        Check::Exports => survey::exports(core).await,
        Check::Bundles => survey::bundles(core).await,
        Check::OperationsReached => context.reach.judge_operations(core).await,
        Check::ErrorCodesReached => context.reach.judge_error_codes(core).await,
    }
}
