//! A match scores the share of a vacancy's listed entries that are among the resume's skills.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Job, recommendation::Recommendation};
use crate::honest::{
    refusal::{Code, Refusal},
    report::{
        Confidence, Empty, Related, SYNTHETIC, Warning, divide_rounding_to_even, percent, warnings,
    },
    resume::{Resume, Section},
    source::{Line, Span},
};

/// The most strengths and gaps that a result lists.
const TOP: usize = 5;

/// A resume and a vacancy.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::honest) struct MatchInput {
    schema_version: String,
    resume: Resume,
    job: Job,
}

/// How well a resume fits a vacancy.
#[derive(Serialize, JsonSchema)]
pub(in crate::honest) struct Match {
    schema_version: &'static str,
    policy_version: &'static str,
    reference_policy_version: &'static str,
    skill_equivalence_policy_version: &'static str,
    recommendation_policy_version: &'static str,
    recommendation_reference_policy_version: &'static str,
    resume_normalization_policy_version: &'static str,
    job_normalization_policy_version: &'static str,
    core_version: String,
    resume_document_id: Option<String>,
    job_document_id: Option<String>,
    scoring_weights: BTreeMap<MatchCategory, usize>,
    overall_score: usize,
    category_scores: BTreeMap<MatchCategory, usize>,
    category_results: [CategoryResult; 6],
    confidence_context: ConfidenceContext,
    top_strengths: Vec<Finding>,
    top_gaps: Vec<Finding>,
    recommendation: Recommendation,
    warnings: Vec<Warning>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum MatchCategory {
    SkillsMatch,
    ExperienceMatch,
    #[serde(rename = "seniority_fit")]
    Seniority,
    #[serde(rename = "domain_fit")]
    Domain,
    KeywordAlignment,
    #[serde(rename = "education_fit")]
    Education,
}

#[derive(Serialize, JsonSchema)]
struct CategoryResult {
    category: MatchCategory,
    weight: usize,
    raw_score: usize,
    score: usize,
    score_adjusted: bool,
    explanation: &'static str,
    items: Empty,
    metrics: Empty,
}

#[derive(Serialize, JsonSchema)]
struct ConfidenceContext {
    score_source: &'static str,
    resume_parse_confidence: Confidence,
    job_parse_confidence: Confidence,
    resume_normalization_truncated: bool,
    job_normalization_truncated: bool,
    is_uncertain: bool,
    uncertainty_sources: Empty,
    score_floor: usize,
    score_ceiling: usize,
    adjusted_categories: Empty,
    adjustment_applied: bool,
    missing_claims_status: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Finding {
    category: MatchCategory,
    item: String,
    reason: &'static str,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    match_type: Option<&'static str>,
    job_source: Span,
    resume_source: Option<Span>,
}

impl Finding {
    fn new(wanted: Line<'_>, offered: Option<Line<'_>>) -> Self {
        Self {
            category: MatchCategory::SkillsMatch,
            item: wanted.quote(),
            reason: SYNTHETIC,
            status: if offered.is_some() { "confirmed" } else { "likely_missing" },
            match_type: offered.map(|_| "normalized_exact"),
            job_source: wanted.span(),
            resume_source: offered.map(Line::span),
        }
    }
}

pub(in crate::honest) fn compare(input: &MatchInput, version: &str) -> Result<Match, Refusal> {
    Code::UnsupportedSchemaVersion
        .when(input.schema_version != "career.job_match_input.v1", "schema_version")?;
    let resume = input.resume.outline().map_err(|refusal| refusal.under("resume"))?;
    let vacancy = input.job.outline().map_err(|refusal| refusal.under("job"))?;

    let skills: BTreeMap<_, _> =
        resume.skills().map(|one| (one.text.to_lowercase(), one)).collect();
    let (mut strengths, mut gaps): (Vec<_>, Vec<_>) = [&vacancy.required, &vacancy.preferred]
        .into_iter()
        .flatten()
        .map(|&wanted| Finding::new(wanted, skills.get(&wanted.text.to_lowercase()).copied()))
        .partition(|finding| finding.resume_source.is_some());
    let share = percent(strengths.len(), strengths.len() + gaps.len());
    strengths.truncate(TOP);
    gaps.truncate(TOP);

    let has = |section| percent(resume.has(section).into(), 1);
    let results = [
        (MatchCategory::SkillsMatch, 30, share),
        (MatchCategory::ExperienceMatch, 25, has(Section::Experience)),
        (MatchCategory::Seniority, 15, 50),
        (MatchCategory::Domain, 10, 50),
        (MatchCategory::KeywordAlignment, 10, share),
        (MatchCategory::Education, 10, has(Section::Education)),
    ];
    let overall_score =
        divide_rounding_to_even(results.iter().map(|(_, weight, score)| weight * score).sum(), 100);
    let lowest = share.min(has(Section::Experience)).min(has(Section::Education));
    Ok(Match {
        schema_version: "career.job_match.v1",
        policy_version: "job_match_v1",
        reference_policy_version: "job_match_deterministic_v2",
        skill_equivalence_policy_version: "conservative_skill_equivalence_v1",
        recommendation_policy_version: Recommendation::POLICY,
        recommendation_reference_policy_version: "job_match_recommendation_safety_v1",
        resume_normalization_policy_version: "resume_normalization_v1",
        job_normalization_policy_version: "job_normalization_v1",
        core_version: version.to_owned(),
        resume_document_id: input.resume.metadata.document_id.clone(),
        job_document_id: input.job.metadata.document_id.clone(),
        scoring_weights: results.map(|(category, weight, _)| (category, weight)).into(),
        overall_score,
        category_scores: results.map(|(category, _, score)| (category, score)).into(),
        category_results: results.map(|(category, weight, score)| CategoryResult {
            category,
            weight,
            raw_score: score,
            score,
            score_adjusted: false,
            explanation: SYNTHETIC,
            items: [],
            metrics: [],
        }),
        confidence_context: ConfidenceContext {
            score_source: "deterministic_normalization_baselines",
            resume_parse_confidence: resume.confidence().never_low(),
            job_parse_confidence: vacancy.confidence().never_low(),
            resume_normalization_truncated: false,
            job_normalization_truncated: false,
            is_uncertain: false,
            uncertainty_sources: [],
            score_floor: 50,
            score_ceiling: 75,
            adjusted_categories: [],
            adjustment_applied: false,
            missing_claims_status: "likely_missing",
        },
        top_strengths: strengths,
        top_gaps: gaps,
        recommendation: Recommendation::for_scores(overall_score, lowest),
        warnings: warnings(
            &["deterministic_alignment_only", "source_text_and_explicit_evidence_only"],
            Related::CATEGORIES,
        ),
    })
}
