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
    source::length,
};

/// New wording for lines of a resume.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "resume-analysis-replacement-proposal-v1.schema.json")]
pub(in crate::honest) struct Replacements {
    schema_version: String,
    #[schemars(length(max = MAX_ITEMS))]
    replacements: Vec<Replacement>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct Replacement {
    basis_check_id: CheckId,
    start_line: usize,
    end_line: usize,
    source_target: String,
    source_evidence: Vec<String>,
    proposed_replacement: String,
}

impl Advice for Replacement {
    const KIND: AdviceKind = AdviceKind {
        noun: "replacement",
        warning: "assisted_replacements_non_authoritative",
        bad_input_version: Code::UnsupportedAnalysisReplacementReviewInputSchemaVersion,
        bad_proposal_version: Code::UnsupportedAnalysisReplacementProposalSchemaVersion,
        bad_policy_version: Code::UnsupportedAnalysisReplacementAnalysisPolicyVersion,
        too_many: Code::AnalysisReplacementListTooLong,
        too_large: Code::AnalysisReplacementProposalTooLarge,
    };

    fn fields(&self) -> AdviceFields<'_> {
        AdviceFields {
            basis: self.basis_check_id,
            lines: (self.start_line, self.end_line),
            target: &self.source_target,
            evidence: &self.source_evidence,
            wording: &self.proposed_replacement,
        }
    }

    fn check_wording(&self) -> Result<(), DiscardReason> {
        DiscardReason::NoChange.when(self.proposed_replacement == self.source_target)?;
        DiscardReason::ReplacementTooLong.when(length(&self.proposed_replacement) > MAX_WORDING)
    }
}

/// Which replacements are retained.
#[derive(Serialize, JsonSchema)]
pub(in crate::honest) struct ReplacementReview {
    #[serde(flatten)]
    header: Header,
    replacements: Vec<Retained>,
    discarded_replacements: Vec<Discarded>,
}

#[derive(Serialize, JsonSchema)]
struct Retained {
    replacement_id: String,
    #[serde(flatten)]
    ranked: Ranked<Replacement>,
}

pub(in crate::honest) fn replacements(
    input: &AdviceInput<Replacements>,
    version: &str,
) -> Result<ReplacementReview, Refusal> {
    let Replacements { schema_version, replacements } = &input.proposal;
    let Reviewed { header, kept, discarded } =
        advice::review(input, schema_version, replacements, version)?;
    let kept = kept.into_iter().map(|ranked| Retained { replacement_id: ranked.id(), ranked });
    Ok(ReplacementReview {
        header,
        replacements: kept.collect(),
        discarded_replacements: discarded,
    })
}
