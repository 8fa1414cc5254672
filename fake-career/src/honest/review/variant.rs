//! Changes that tailor a resume to a vacancy: reviewing them, and applying those chosen.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    AUTHORITY,
    proposed_change::{Changes, MAX_CHANGES, ProposedChange},
    screening::{Discarded, Screening},
};
use crate::honest::{
    job::Job,
    refusal::{Code, Refusal},
    report::{Warning, warnings},
    resume::Resume,
    source,
};

const POLICY: &str = "resume_variant_review_v1";
const MAX_PROPOSAL: usize = 100_000;

/// A resume, a vacancy, and changes that tailor the resume to the vacancy.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "resume-variant-review-input-v1.schema.json")]
pub(in crate::honest) struct VariantInput {
    schema_version: String,
    resume: Resume,
    vacancy: Job,
    proposal: Changes,
}

/// A review's input, and which of its retained changes to make.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::honest) struct MaterializationInput {
    schema_version: String,
    #[schemars(extend("const" = POLICY))]
    expected_review_policy_version: String,
    review_input: VariantInput,
    #[schemars(length(min = 1, max = MAX_CHANGES))]
    selected_change_ids: Vec<String>,
}

/// Which changes are retained, and the resume with all of them.
#[derive(Serialize, JsonSchema)]
pub(in crate::honest) struct VariantReview {
    schema_version: &'static str,
    #[serde(flatten)]
    header: Header,
    proposed_preview_text: String,
    changes: Vec<Retained>,
    discarded_changes: Vec<Discarded>,
}

/// The resume with the chosen changes.
#[derive(Serialize, JsonSchema)]
pub(in crate::honest) struct Variant {
    schema_version: &'static str,
    #[serde(flatten)]
    header: Header,
    assisted_resume_text: String,
    selected_changes: Vec<Retained>,
}

#[derive(Serialize, JsonSchema)]
struct Header {
    policy_version: &'static str,
    core_version: String,
    authority: &'static str,
    baseline_resume: Resume,
    warnings: Vec<Warning>,
}

#[derive(Serialize, JsonSchema)]
struct Retained {
    change_id: String,
    #[serde(flatten)]
    change: ProposedChange,
    #[serde(skip)]
    bytes: Range<usize>,
}

pub(in crate::honest) fn variant(
    input: &VariantInput,
    version: &str,
) -> Result<VariantReview, Refusal> {
    let VariantInput { schema_version, resume, vacancy, proposal } = input;
    Code::UnsupportedVariantReviewInputSchemaVersion
        .when(schema_version != "career.resume_variant_review_input.v1", "schema_version")?;
    Code::UnsupportedVariantProposalSchemaVersion.when(
        proposal.schema_version != "career.resume_variant_proposal.v1",
        "proposal.schema_version",
    )?;
    resume.check().map_err(|refusal| refusal.under("resume"))?;
    vacancy.check().map_err(|refusal| refusal.under("vacancy"))?;
    Code::VariantChangeListTooLong
        .when(proposal.changes.len() > MAX_CHANGES, "proposal.changes")?;
    Code::VariantProposalTooLarge.when(proposal.length() > MAX_PROPOSAL, "proposal")?;

    let (kept, discarded_changes) =
        Screening::new(&proposal.changes, |change| change.judge(&resume.text, &vacancy.text))
            .finish(|_, _| false);
    let changes = kept.into_iter().zip(1..).map(|((change, bytes), number)| Retained {
        change_id: format!("change-{number:04}"),
        change: change.clone(),
        bytes,
    });
    let changes: Vec<_> = changes.collect();
    let codes = [
        "assisted_content_non_authoritative",
        "evidence_occurrence_not_factual_certification",
        "deterministic_baseline_preserved",
    ];
    Ok(VariantReview {
        schema_version: "career.resume_variant_review.v1",
        header: Header {
            policy_version: POLICY,
            core_version: version.to_owned(),
            authority: AUTHORITY,
            baseline_resume: resume.clone(),
            warnings: warnings(&codes, None),
        },
        proposed_preview_text: apply(&changes, &resume.text)?,
        changes,
        discarded_changes,
    })
}

pub(in crate::honest) fn materialize(
    input: &MaterializationInput,
    version: &str,
) -> Result<Variant, Refusal> {
    let chosen = &input.selected_change_ids;
    Code::UnsupportedVariantMaterializationInputSchemaVersion.when(
        input.schema_version != "career.resume_variant_materialization_input.v1",
        "schema_version",
    )?;
    Code::UnsupportedVariantPolicyVersion
        .when(input.expected_review_policy_version != POLICY, "expected_review_policy_version")?;
    Code::VariantSelectionEmpty.when(chosen.is_empty(), "selected_change_ids")?;
    Code::VariantSelectionTooLong.when(chosen.len() > MAX_CHANGES, "selected_change_ids")?;

    let VariantReview { header, mut changes, .. } =
        variant(&input.review_input, version).map_err(|refusal| refusal.under("review_input"))?;
    changes.retain(|change| chosen.contains(&change.change_id));
    // An id that is unknown or repeated leaves fewer changes than ids.
    Code::VariantSelectionInvalid.when(changes.len() != chosen.len(), "selected_change_ids")?;
    Ok(Variant {
        schema_version: "career.resume_variant.v1",
        assisted_resume_text: apply(&changes, &header.baseline_resume.text)?,
        header,
        selected_changes: changes,
    })
}

fn apply(changes: &[Retained], resume: &str) -> Result<String, Refusal> {
    let mut text = resume.to_owned();
    for Retained { change, bytes, .. } in changes.iter().rev() {
        text.replace_range(bytes.clone(), &change.proposed_text);
    }
    source::check_text(&text).map_err(|_| Code::VariantPreviewInvalid.at("proposal.changes"))?;
    Ok(text)
}
