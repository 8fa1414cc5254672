//! Judging Core itself, and its npm package.
//!
//! [`run`] runs one case on a [`Core`]. Whatever the case asks for, each of its calls is also held
//! to the [`rules`] for every call, which include those on its [`meaning`].

mod answer;
mod compare;
mod corpus;
mod discovery;
mod generated;
mod meaning;
mod package;
mod reach;
mod rules;
mod sigterm;
mod value_coverage;

use career_cases::{
    Body, Case, RequirementId,
    core::{CoreCase, CoreCheck},
};

use self::rules::Rules;
pub(crate) use self::{
    generated::Generation,
    reach::Reach,
    rules::sample_launcher,
    value_coverage::{UnseenValues, ValueCoverage},
};
use crate::{
    model::{Finding, NotPassed, Outcome},
    subject::core::Core,
};

/// What Core cases need to know about the run that they are part of.
#[derive(Default)]
pub(crate) struct CoreContext {
    pub reach: Reach,
    pub generation: Generation,
    /// Where the values in results are recorded, for `--coverage`.
    pub values: Option<ValueCoverage>,
}

/// Runs a `core/` or `package/` case. A wrong answer counts against the case's own requirement, and
/// a broken rule against the rule's.
pub(crate) async fn run(case: &Case, core: &Core, context: &CoreContext) -> Outcome {
    let own = case.covers[0];
    let mut outcome = match &case.body {
        Body::Core(body) => judge(&core.scripted_for(body)?, body, own, context).await,
        Body::Package(body) => package::judge(core, &body.check).await,
        Body::Adapter(_) | Body::Sequences(_) => {
            Err(NotPassed::NotApplicable("it is a case for an adapter".into()))
        }
    };
    if let Err(NotPassed::Failed { findings, .. }) = &mut outcome {
        for finding in findings.iter_mut().filter(|it| it.requirement == Some(own.to_string())) {
            *finding = Finding::of_case(case, finding.check, &finding.expected, &finding.seen);
        }
    }
    outcome
}

async fn judge(core: &Core, case: &CoreCase, own: RequirementId, context: &CoreContext) -> Outcome {
    if case.needs_real_core && !core.can_judge().await {
        return Err(NotPassed::NotApplicable("it needs the judgement of a real Core".into()));
    }
    let rules = Rules { core, repeats: true, coverage: context.values.as_ref() };
    match case.check {
        CoreCheck::Answer => answer::judge(rules, case, own).await,
        CoreCheck::Generated => generated::judge(rules, &case.call, context.generation).await,
        CoreCheck::Corpus => corpus::judge(rules, &case.call).await,
        CoreCheck::Sigterm => sigterm::judge(core, &case.call, own).await,
        CoreCheck::Catalog => discovery::check_catalog(core).await,
        CoreCheck::Capabilities => discovery::check_capabilities(core).await,
        CoreCheck::SchemaList => discovery::schema_list(core).await,
        CoreCheck::Version => discovery::check_version(core).await,
        CoreCheck::ErrorCodes => discovery::error_codes(core).await,
        CoreCheck::Exports => discovery::check_exports(core).await,
        CoreCheck::Bundles => discovery::check_bundles(core).await,
        CoreCheck::OperationsReached => context.reach.judge_operations(core).await,
        CoreCheck::ErrorCodesReached => context.reach.judge_error_codes(core).await,
    }
}
