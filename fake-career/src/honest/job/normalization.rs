use schemars::JsonSchema;
use serde::Serialize;

use super::Job;
use crate::honest::{
    refusal::Refusal,
    report::{Confidence, Empty, FieldStatus, Related, Warning, warnings},
    source::{Grounded, Line},
};

/// A vacancy as fields.
#[derive(Serialize, JsonSchema)]
pub(in crate::honest) struct Normalization {
    schema_version: &'static str,
    policy_version: &'static str,
    reference_policy_version: &'static str,
    core_version: String,
    document_id: Option<String>,
    deterministic_document: Document,
    confidence: Confidence,
    field_statuses: [FieldStatus; 11],
    metadata: Layout,
    warnings: Vec<Warning>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Document {
    title: Option<Grounded>,
    company: Option<Grounded>,
    required_skills: Vec<Grounded>,
    preferred_skills: Vec<Grounded>,
    required_qualifications: Empty,
    preferred_qualifications: Empty,
    seniority_signals: Empty,
    experience_requirements: Empty,
    education_requirements: Empty,
    certification_requirements: Empty,
    responsibilities: Vec<Grounded>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Layout {
    matched_sections: Empty,
    unmatched_lines: Empty,
    unmatched_line_count: usize,
    unmatched_lines_truncated: bool,
    output_truncated: bool,
}

pub(in crate::honest) fn normalize(job: &Job, version: &str) -> Result<Normalization, Refusal> {
    let vacancy = job.outline()?;
    let grounded = |lines: &[Line<'_>]| lines.iter().map(|line| line.grounded()).collect();
    let found = [
        ("title", vacancy.title.is_some()),
        ("company", vacancy.company.is_some()),
        ("required_skills", !vacancy.required.is_empty()),
        ("preferred_skills", !vacancy.preferred.is_empty()),
        ("required_qualifications", false),
        ("preferred_qualifications", false),
        ("seniority_signals", false),
        ("experience_requirements", false),
        ("education_requirements", false),
        ("certification_requirements", false),
        ("responsibilities", !vacancy.duties.is_empty()),
    ];
    Ok(Normalization {
        schema_version: "career.job_normalization.v1",
        policy_version: "job_normalization_v1",
        reference_policy_version: "job_description_normalization_v6",
        core_version: version.to_owned(),
        document_id: job.metadata.document_id.clone(),
        deterministic_document: Document {
            title: vacancy.title.map(Line::grounded),
            company: vacancy.company.map(Line::grounded),
            required_skills: grounded(&vacancy.required),
            preferred_skills: grounded(&vacancy.preferred),
            responsibilities: grounded(&vacancy.duties),
            ..Document::default()
        },
        confidence: vacancy.confidence(),
        field_statuses: found.map(Into::into),
        metadata: Layout::default(),
        warnings: warnings(&["limited_normalization_scope"], Related::FIELDS),
    })
}
