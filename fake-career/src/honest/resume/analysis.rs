use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Category, CheckId, Resume, Section};
use crate::honest::{
    refusal::Refusal,
    report::{
        Confidence, Detection, Empty, FieldStatus, Related, SYNTHETIC, Warning,
        divide_rounding_to_even, percent, warnings,
    },
    source::Span,
};

/// The most findings and actions that a result lists.
const TOP: usize = 3;

/// A resume's scores, and the checks that they come from.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "resume-analysis-v1.schema.json")]
pub(in crate::honest) struct Analysis {
    schema_version: &'static str,
    policy_version: &'static str,
    reference_policy_version: &'static str,
    normalization_policy_version: &'static str,
    core_version: String,
    document_id: Option<String>,
    scoring_weights: BTreeMap<Category, usize>,
    overall_score: usize,
    category_scores: BTreeMap<Category, usize>,
    summary: &'static str,
    checks: Vec<Check>,
    confidence_context: ConfidenceContext,
    top_strengths: Vec<Finding>,
    top_weaknesses: Vec<Finding>,
    improvement_actions: Vec<Action>,
    warnings: Vec<Warning>,
}

#[derive(Serialize, JsonSchema)]
struct Check {
    check_id: CheckId,
    category: Category,
    raw_score: usize,
    score: usize,
    score_adjusted: bool,
    passed: bool,
    outcome: &'static str,
    detection_status: Detection,
    explanation: &'static str,
    evidence: [Evidence; 1],
}

#[derive(Serialize, JsonSchema)]
struct Evidence {
    evidence_id: String,
    kind: &'static str,
    source: Option<Span>,
    value: String,
}

#[derive(Serialize, JsonSchema)]
struct ConfidenceContext {
    score_source: &'static str,
    parse_confidence: Confidence,
    field_statuses: Vec<FieldStatus>,
    uncertain_fields: Empty,
    likely_missing_fields: Vec<Section>,
    fallbacks_applied: Empty,
    uncertain_score_floor: usize,
    adjusted_check_ids: Empty,
    adjustment_applied: bool,
}

#[derive(Serialize, JsonSchema)]
struct Finding {
    area: Category,
    title: String,
    reason: &'static str,
    basis_check_id: CheckId,
    status: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Action {
    priority: usize,
    area: Category,
    action: String,
    basis_check_id: CheckId,
    status: &'static str,
}

impl Analysis {
    pub(in crate::honest) const POLICY: &str = "resume_analysis_v1";
}

impl Check {
    fn new(id: CheckId, passed: bool) -> Self {
        let score = percent(passed.into(), 1);
        Self {
            check_id: id,
            category: id.category(),
            raw_score: score,
            score,
            score_adjusted: false,
            passed,
            outcome: if passed { "passed" } else { "failed" },
            detection_status: passed.into(),
            explanation: SYNTHETIC,
            evidence: [Evidence {
                evidence_id: format!("resume.analysis.{}.metric", id.name()),
                kind: "derived_metric",
                source: None,
                value: passed.to_string(),
            }],
        }
    }

    fn finding(&self) -> Finding {
        Finding {
            area: self.category,
            title: self.check_id.name().replace('_', " "),
            reason: SYNTHETIC,
            basis_check_id: self.check_id,
            status: "confirmed",
        }
    }

    fn action(&self, priority: usize) -> Action {
        Action {
            priority,
            area: self.category,
            action: self.check_id.action(),
            basis_check_id: self.check_id,
            status: "confirmed",
        }
    }
}

pub(in crate::honest) fn analyze(resume: &Resume, version: &str) -> Result<Analysis, Refusal> {
    let outline = resume.outline()?;
    let checks: Vec<_> =
        CheckId::ALL.iter().map(|&id| Check::new(id, id.passes(&outline))).collect();
    let score = |category| {
        let members = checks.iter().filter(|check| check.category == category);
        percent(members.clone().filter(|check| check.passed).count(), members.count())
    };
    let top = |passed| checks.iter().filter(move |check| check.passed == passed).take(TOP);
    let weighted = Category::WEIGHTS.map(|(category, weight)| score(category) * weight);
    Ok(Analysis {
        schema_version: "career.resume_analysis.v1",
        policy_version: Analysis::POLICY,
        reference_policy_version: "deterministic_v2",
        normalization_policy_version: "resume_normalization_v1",
        core_version: version.to_owned(),
        document_id: resume.metadata.document_id.clone(),
        scoring_weights: Category::WEIGHTS.into(),
        overall_score: divide_rounding_to_even(weighted.iter().sum(), 100),
        category_scores: Category::WEIGHTS.map(|(category, _)| (category, score(category))).into(),
        summary: SYNTHETIC,
        confidence_context: ConfidenceContext {
            score_source: "deterministic_normalization_baseline",
            parse_confidence: outline.confidence(),
            field_statuses: outline.statuses(Section::EXPECTED),
            uncertain_fields: [],
            likely_missing_fields: outline.missing(),
            fallbacks_applied: [],
            uncertain_score_floor: 50,
            adjusted_check_ids: [],
            adjustment_applied: false,
        },
        top_strengths: top(true).map(Check::finding).collect(),
        top_weaknesses: top(false).map(Check::finding).collect(),
        improvement_actions: top(false).zip(1..).map(|(check, rank)| check.action(rank)).collect(),
        warnings: warnings(
            &["general_ats_readiness_only", "visual_layout_not_evaluated"],
            Related::FIELDS,
        ),
        checks,
    })
}
