use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    EnrichmentInput, EnrichmentProposal, Normalization, Section,
    grounding::{MAX_FIELD, MAX_SKILLS, PROPOSAL_SCHEMA, SearchableText, ground_each},
    normalization::Document,
    normalize,
};
use crate::honest::{
    refusal::{Code, Refusal},
    report::{Warning, warnings},
    source::is_blank,
};

const MAX_PROPOSAL: usize = 50_000;
const MAX_SUMMARY: usize = 2_000;
const MAX_EXPERIENCE: usize = 15;
const MAX_EDUCATION: usize = 10;

/// A resume's fields, before and after a proposal.
#[derive(Serialize, JsonSchema)]
pub(in crate::honest) struct Enrichment {
    schema_version: &'static str,
    policy_version: &'static str,
    core_version: String,
    baseline: Normalization,
    assisted_document: Document,
    merge: Merge,
    warnings: Vec<Warning>,
}

#[derive(Serialize, JsonSchema)]
struct Merge {
    status: &'static str,
    target_sections: Vec<Section>,
    applied_fields: Vec<Section>,
    field_provenance: [Provenance; 4],
}

#[derive(Serialize, JsonSchema)]
struct Provenance {
    field: Section,
    source: &'static str,
}

pub(in crate::honest) fn enrich(
    input: &EnrichmentInput,
    version: &str,
) -> Result<Enrichment, Refusal> {
    let EnrichmentInput { schema_version, resume, proposal } = input;
    Code::UnsupportedEnrichmentInputSchemaVersion
        .when(schema_version != "career.resume_enrichment_input.v1", "schema_version")?;
    Code::UnsupportedEnrichmentProposalSchemaVersion
        .when(proposal.schema_version != PROPOSAL_SCHEMA, "proposal.schema_version")?;
    // Here alone, Core does not put `resume.` before the path of a fault in the resume.
    let baseline = normalize(resume, version)?;
    let targets = baseline.enrichment_request.target_sections.clone();
    Code::EnrichmentNotEligible.when(targets.is_empty(), "proposal")?;
    Code::EnrichmentProposalTooLarge.when(proposal.length() > MAX_PROPOSAL, "proposal")?;
    let applied = populated_sections(proposal);
    if let Some(section) = applied.iter().find(|section| !targets.contains(section)) {
        return Err(Code::EnrichmentNonTargetPopulated.at(format!("proposal.{}", section.name())));
    }
    let field_provenance = Section::EXPECTED.map(|field| {
        let source = match (applied.contains(&field), targets.contains(&field)) {
            (true, _) => "external_source_grounded_proposal",
            (false, true) => "not_available",
            (false, false) => "deterministic",
        };
        Provenance { field, source }
    });
    Ok(Enrichment {
        schema_version: "career.resume_enrichment_result.v1",
        policy_version: "resume_normalization_enrichment_v1",
        core_version: version.to_owned(),
        assisted_document: merge(baseline.deterministic_document.clone(), proposal, &resume.text)?,
        baseline,
        merge: Merge {
            status: if applied.is_empty() { "not_applied" } else { "applied" },
            target_sections: targets,
            applied_fields: applied,
            field_provenance,
        },
        warnings: warnings(
            &["assisted_fields_non_authoritative", "deterministic_confidence_preserved"],
            None,
        ),
    })
}

fn populated_sections(proposal: &EnrichmentProposal) -> Vec<Section> {
    let empty = [
        is_blank(&proposal.summary),
        proposal.experience.is_empty(),
        proposal.education.is_empty(),
        proposal.skills.is_empty(),
    ];
    Section::EXPECTED
        .into_iter()
        .zip(empty)
        .filter(|(_, empty)| !empty)
        .map(|pair| pair.0)
        .collect()
}

/// Only sections that `document` lacks are proposed, so adding to it replaces nothing.
fn merge(
    mut document: Document,
    proposal: &EnrichmentProposal,
    text: &str,
) -> Result<Document, Refusal> {
    let EnrichmentProposal { summary, experience, education, skills, .. } = proposal;
    Code::EnrichmentListTooLong.when(experience.len() > MAX_EXPERIENCE, "proposal.experience")?;
    Code::EnrichmentListTooLong.when(education.len() > MAX_EDUCATION, "proposal.education")?;
    Code::EnrichmentListTooLong.when(skills.len() > MAX_SKILLS, "proposal.skills")?;

    let ground = SearchableText::of(text);
    let summary = ground.optional(summary, MAX_SUMMARY, "proposal.summary")?;
    let experience =
        ground_each(experience, "proposal.experience", |job, at| ground.experience(job, at))?;
    let education =
        ground_each(education, "proposal.education", |one, at| ground.education(one, at))?;
    let skills =
        ground_each(skills, "proposal.skills", |skill, at| ground.required(skill, MAX_FIELD, at))?;

    let mut seen = BTreeSet::new();
    document.summary = document.summary.or(summary);
    document.experience.extend(experience);
    document.education.extend(education);
    document.skills.extend(skills.into_iter().filter(|one| seen.insert(one.value.to_lowercase())));
    Ok(document)
}
