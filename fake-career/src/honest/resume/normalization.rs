use schemars::JsonSchema;
use serde::Serialize;

use super::{Outline, Resume, Section, grounding, outline::Presence};
use crate::honest::{
    refusal::Refusal,
    report::{Confidence, Empty, FieldStatus, Warning},
    source::{Grounded, Line, Span},
};

/// A resume as fields.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "resume-normalization-v1.schema.json")]
pub(in crate::honest) struct Normalization {
    schema_version: &'static str,
    policy_version: &'static str,
    core_version: String,
    document_id: Option<String>,
    pub(super) deterministic_document: Document,
    confidence: Confidence,
    field_statuses: Vec<FieldStatus>,
    metadata: Layout,
    warnings: Vec<Warning>,
    pub(super) enrichment_request: Request,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Document {
    contact: Contact,
    pub summary: Option<Grounded>,
    pub experience: Vec<Experience>,
    pub education: Vec<Education>,
    pub skills: Vec<Grounded>,
    projects: Empty,
    certifications: Empty,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Contact {
    name: Option<Grounded>,
    email: Option<Grounded>,
    phone: Option<Grounded>,
    links: Empty,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Experience {
    pub raw_text: Grounded,
    pub job_title: Option<Grounded>,
    pub company: Option<Grounded>,
    pub date_range: Option<Grounded>,
    pub bullets: Vec<Grounded>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Education {
    pub raw_text: Grounded,
    pub institution: Option<Grounded>,
    pub degree: Option<Grounded>,
    pub date_range: Option<Grounded>,
}

#[derive(Serialize, JsonSchema)]
struct Layout {
    sections: Vec<SectionLayout>,
    detected_sections: Vec<Section>,
    missing_expected_sections: Vec<Section>,
    fallbacks_applied: Empty,
    output_truncated: bool,
}

#[derive(Serialize, JsonSchema)]
struct SectionLayout {
    section: Section,
    status: Presence,
    header_source: Option<Span>,
    content_line_count: usize,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Request {
    status: &'static str,
    reason: &'static str,
    /// Empty unless the resume can be enriched.
    pub target_sections: Vec<Section>,
    proposal_schema_version: &'static str,
}

pub(in crate::honest) fn normalize(
    resume: &Resume,
    version: &str,
) -> Result<Normalization, Refusal> {
    let outline = resume.outline()?;
    let sections = Section::all().map(|section| SectionLayout {
        section,
        status: outline.presence(section),
        header_source: outline.heading(section).map(Line::span),
        content_line_count: outline.body(section).len(),
    });
    let (status, reason, target_sections) = if outline.is_sparse() {
        ("eligible", "low_confidence_with_missing_core_fields", outline.missing())
    } else {
        ("not_eligible", "deterministic_parse_confidence_not_low", Vec::new())
    };
    Ok(Normalization {
        schema_version: "career.resume_normalization.v1",
        policy_version: "resume_normalization_v1",
        core_version: version.to_owned(),
        document_id: resume.metadata.document_id.clone(),
        deterministic_document: document(&outline),
        confidence: outline.confidence(),
        field_statuses: outline.statuses(Section::all()),
        metadata: Layout {
            sections: sections.collect(),
            detected_sections: Section::all().filter(|&s| outline.heading(s).is_some()).collect(),
            missing_expected_sections: outline.missing(),
            fallbacks_applied: [],
            output_truncated: false,
        },
        warnings: Vec::new(),
        enrichment_request: Request {
            status,
            reason,
            target_sections,
            proposal_schema_version: grounding::PROPOSAL_SCHEMA,
        },
    })
}

/// Each section gives one entry, named by its first line.
fn document(outline: &Outline<'_>) -> Document {
    let first = |section| outline.body(section).first().map(|line| line.grounded());
    let experience = first(Section::Experience).map(|line| Experience {
        raw_text: line.clone(),
        job_title: Some(line),
        company: None,
        date_range: None,
        bullets: outline.bullets().take(grounding::MAX_BULLETS).map(Line::grounded).collect(),
    });
    let education = first(Section::Education).map(|line| Education {
        raw_text: line.clone(),
        institution: None,
        degree: Some(line),
        date_range: None,
    });
    Document {
        contact: Contact {
            name: outline.top.first().map(|line| line.grounded()),
            email: outline.email().map(Line::grounded),
            phone: outline.phone().map(Line::grounded),
            links: [],
        },
        summary: first(Section::Summary),
        experience: experience.into_iter().collect(),
        education: education.into_iter().collect(),
        skills: outline.skills().take(grounding::MAX_SKILLS).map(Line::grounded).collect(),
        projects: [],
        certifications: [],
    }
}
