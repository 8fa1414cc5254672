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
    subject::core::{breach, quote},
};

/// Holds `result` to each rule that applies to `operation`.
pub(super) fn check(operation: &Operation, request: &Value, result: &Value) -> Outcome {
    match operation {
        Operation::ResumeEvaluate => totals::evaluation(result)?,
        Operation::ResumeAnalyze => totals::analysis(result)?,
        Operation::ResumeNormalize | Operation::JobNormalize => {
            totals::confidence(&result["confidence"])?;
        }
        Operation::JobMatch => matching::check(result)?,
        Operation::ResumeVariantReview => variant::review(request, result)?,
        Operation::ResumeVariantMaterialize => variant::materialization(request, result)?,
        Operation::ResumeEnrich
        | Operation::ResumeSuggestionsReview
        | Operation::ResumeReplacementsReview => {}
        _ => return Ok(()),
    }
    spans::check(request, result)
}

/// The members of `value` that a rule reads. Without them, the rule's requirement is not met.
fn read<'a, T: Deserialize<'a>>(value: &'a Value, requirement: Id) -> Outcome<T> {
    T::deserialize(value)
        .map_err(|error| breach(requirement, "the documented members", quote(error.to_string())))
}
