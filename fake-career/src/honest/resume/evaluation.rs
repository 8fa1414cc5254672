use schemars::JsonSchema;
use serde::Serialize;

use super::{Resume, Section, outline::Presence};
use crate::honest::{
    refusal::Refusal,
    report::{Empty, Related, SYNTHETIC, Warning, percent, warnings},
};

/// Which of the expected sections a resume has.
#[derive(Serialize, JsonSchema)]
pub(in crate::honest) struct Evaluation {
    schema_version: &'static str,
    policy_version: &'static str,
    core_version: String,
    document_id: Option<String>,
    scope: &'static str,
    score: usize,
    detected_sections: Vec<Heading>,
    checks: [Coverage; 4],
    warnings: Vec<Warning>,
}

#[derive(Serialize, JsonSchema)]
struct Heading {
    section: Section,
    status: Presence,
    line_number: usize,
    header_excerpt: String,
}

#[derive(Serialize, JsonSchema)]
struct Coverage {
    check_id: String,
    category: &'static str,
    section: Section,
    status: Presence,
    score: usize,
    passed: bool,
    explanation: &'static str,
    evidence: Empty,
}

pub(in crate::honest) fn evaluate(resume: &Resume, version: &str) -> Result<Evaluation, Refusal> {
    let outline = resume.outline()?;
    let checks = Section::EXPECTED.map(|section| {
        let status = outline.presence(section);
        let passed = status == Presence::DetectedWithContent;
        Coverage {
            check_id: format!("resume.section.{}.detected", section.name()),
            category: "section_coverage",
            section,
            status,
            score: percent(passed.into(), 1),
            passed,
            explanation: SYNTHETIC,
            evidence: [],
        }
    });
    let headings = Section::EXPECTED.into_iter().filter_map(|section| {
        let line = outline.heading(section)?;
        let status = outline.presence(section);
        Some(Heading { section, status, line_number: line.number, header_excerpt: line.quote() })
    });
    Ok(Evaluation {
        schema_version: "career.resume_evaluation.v1",
        policy_version: "resume_section_coverage_v1",
        core_version: version.to_owned(),
        document_id: resume.metadata.document_id.clone(),
        scope: "section_coverage",
        score: percent(checks.iter().filter(|check| check.passed).count(), checks.len()),
        detected_sections: headings.collect(),
        checks,
        warnings: warnings(&["limited_evaluation_scope"], Related::SECTIONS),
    })
}
