//! The rules on what a result means, as pure functions of a request and its result.
//!
//! Each rule checks a result against the request and against itself, as Core's documents describe.
//! None of them scores a document, so they hold for any resume or vacancy.

mod matching;
mod spans;
mod totals;
mod variant;

use career_cases::RequirementId as Id;
use career_matrix::Operation;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    model::Outcome,
    subject::core::{quote, requirement_failure},
};

/// Holds `result` to each rule that applies to `operation`.
pub(super) fn check(operation: &Operation, request: &Value, result: &Value) -> Outcome {
    match operation {
        Operation::ResumeEvaluate => totals::check_evaluation(result)?,
        Operation::ResumeAnalyze => totals::check_analysis(result)?,
        Operation::ResumeNormalize | Operation::JobNormalize => {
            totals::check_confidence(&result["confidence"])?;
        }
        Operation::JobMatch => matching::check(result)?,
        Operation::ResumeVariantReview => variant::check_review(request, result)?,
        Operation::ResumeVariantMaterialize => variant::check_materialization(request, result)?,
        Operation::ResumeEnrich
        | Operation::ResumeSuggestionsReview
        | Operation::ResumeReplacementsReview => {}
        _ => return Ok(()),
    }
    spans::check(request, result)
}

/// The members of `value` that a rule reads. Without them, the rule's requirement is not met.
fn parse_for_rule<'a, T: Deserialize<'a>>(value: &'a Value, requirement: Id) -> Outcome<T> {
    T::deserialize(value).map_err(|error| {
        requirement_failure(requirement, "the documented members", quote(error.to_string()))
    })
}
