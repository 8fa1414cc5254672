use schemars::JsonSchema;
use serde::Serialize;

use crate::honest::report::{Empty, SYNTHETIC};

const APPLY_NOW: usize = 80;
const APPLY_AFTER_EDITS: usize = 60;
const LOWEST_CATEGORY: usize = 50;

#[derive(Serialize, JsonSchema)]
pub(super) struct Recommendation {
    policy_version: &'static str,
    label: Label,
    status: &'static str,
    reason: &'static str,
    gate_reasons: Empty,
    thresholds: Thresholds,
    low_core_categories: Empty,
    blocking_required_skill_gaps: Empty,
    blocking_core_evidence_gaps: Empty,
    unassessed_required_qualifications: Empty,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Label {
    ImproveFirst,
    ApplyAfterSmallEdits,
}

#[derive(Serialize, JsonSchema)]
struct Thresholds {
    apply_now_minimum_overall_score: usize,
    apply_after_edits_minimum_overall_score: usize,
    apply_after_edits_minimum_core_category_score: usize,
    apply_now_minimum_core_category_score: usize,
}

impl Recommendation {
    pub(super) const POLICY: &str = "job_match_recommendation_v1";

    /// The fake gives every match 50 for seniority, which is too little for `apply_now`.
    pub(super) fn for_scores(overall: usize, lowest_category: usize) -> Self {
        Self {
            policy_version: Self::POLICY,
            label: match (overall, lowest_category) {
                (APPLY_AFTER_EDITS.., LOWEST_CATEGORY..) => Label::ApplyAfterSmallEdits,
                _ => Label::ImproveFirst,
            },
            status: "deterministic",
            reason: SYNTHETIC,
            gate_reasons: [],
            thresholds: Thresholds {
                apply_now_minimum_overall_score: APPLY_NOW,
                apply_after_edits_minimum_overall_score: APPLY_AFTER_EDITS,
                apply_after_edits_minimum_core_category_score: LOWEST_CATEGORY,
                apply_now_minimum_core_category_score: 70,
            },
            low_core_categories: [],
            blocking_required_skill_gaps: [],
            blocking_core_evidence_gaps: [],
            unassessed_required_qualifications: [],
        }
    }
}
