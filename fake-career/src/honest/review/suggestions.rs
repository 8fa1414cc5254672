use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    advice::{
        self, Advice, AdviceFields, AdviceInput, AdviceKind, Header, MAX_ITEMS, MAX_WORDING,
        Ranked, Reviewed,
    },
    screening::{DiscardReason, Discarded},
};
use crate::honest::{
    refusal::{Code, Refusal},
    resume::CheckId,
    source::{is_blank, length},
};

/// Advice on lines of a resume.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "resume-analysis-suggestion-proposal-v1.schema.json")]
pub(in crate::honest) struct Suggestions {
    schema_version: String,
    #[schemars(length(max = MAX_ITEMS))]
    suggestions: Vec<Suggestion>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct Suggestion {
    basis_check_id: CheckId,
    start_line: usize,
    end_line: usize,
    source_target: String,
    source_evidence: Vec<String>,
    suggestion: String,
}

impl Advice for Suggestion {
    const KIND: AdviceKind = AdviceKind {
        noun: "suggestion",
        warning: "assisted_suggestions_non_authoritative",
        bad_input_version: Code::UnsupportedAnalysisSuggestionReviewInputSchemaVersion,
        bad_proposal_version: Code::UnsupportedAnalysisSuggestionProposalSchemaVersion,
        bad_policy_version: Code::UnsupportedAnalysisSuggestionAnalysisPolicyVersion,
        too_many: Code::AnalysisSuggestionListTooLong,
        too_large: Code::AnalysisSuggestionProposalTooLarge,
    };

    fn fields(&self) -> AdviceFields<'_> {
        AdviceFields {
            basis: self.basis_check_id,
            lines: (self.start_line, self.end_line),
            target: &self.source_target,
            evidence: &self.source_evidence,
            wording: &self.suggestion,
        }
    }

    fn check_wording(&self) -> Result<(), DiscardReason> {
        DiscardReason::InvalidSuggestion
            .when(is_blank(&self.suggestion) || length(&self.suggestion) > MAX_WORDING)
    }
}

/// Which suggestions are retained.
#[derive(Serialize, JsonSchema)]
pub(in crate::honest) struct SuggestionReview {
    #[serde(flatten)]
    header: Header,
    suggestions: Vec<Retained>,
    discarded_suggestions: Vec<Discarded>,
}

#[derive(Serialize, JsonSchema)]
struct Retained {
    suggestion_id: String,
    #[serde(flatten)]
    ranked: Ranked<Suggestion>,
}

pub(in crate::honest) fn suggestions(
    input: &AdviceInput<Suggestions>,
    version: &str,
) -> Result<SuggestionReview, Refusal> {
    let Suggestions { schema_version, suggestions } = &input.proposal;
    let Reviewed { header, kept, discarded } =
        advice::review(input, schema_version, suggestions, version)?;
    let kept = kept.into_iter().map(|ranked| Retained { suggestion_id: ranked.id(), ranked });
    Ok(SuggestionReview { header, suggestions: kept.collect(), discarded_suggestions: discarded })
}
