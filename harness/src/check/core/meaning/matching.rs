//! The rules on a match: its totals, the clamp on an uncertain one, and its recommendation's gates.

use career_cases::RequirementId as Id;
use serde::Deserialize;
use serde_json::Value;

use super::{
    parse_for_rule,
    totals::{Scores, require_mean, weighted_mean},
};
use crate::{model::Outcome, subject::core::require};

/// The categories whose scores and gaps hold a recommendation back.
const CORE_CATEGORIES: [&str; 4] =
    ["skills_match", "experience_match", "seniority_fit", "education_fit"];

/// The kinds of item that are counted in their category's score, with their weights.
const COUNTED_KINDS: [(&str, u16); 4] =
    [("required_skill", 70), ("preferred_skill", 30), ("domain", 1), ("keyword", 1)];

/// The kinds of item that must be confirmed before Core says `apply_now`.
const BLOCKING_KINDS: [&str; 5] =
    ["required_skill", "experience", "seniority", "education", "certification"];

#[derive(Deserialize)]
struct Match {
    #[serde(flatten)]
    scores: Scores,
    category_results: Vec<Category>,
    confidence_context: Confidence,
    recommendation: Recommendation,
}

#[derive(Deserialize)]
struct Category {
    category: String,
    raw_score: u16,
    score: u16,
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    kind: String,
    status: ItemStatus,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ItemStatus {
    ConfirmedMatch,
    Unverified,
    /// A claim that the resume lacks something, wholly or in part.
    #[serde(other)]
    Gap,
}

#[derive(Deserialize)]
struct Confidence {
    resume_parse_confidence: ParseConfidence,
    job_parse_confidence: ParseConfidence,
    resume_normalization_truncated: bool,
    job_normalization_truncated: bool,
    is_uncertain: bool,
    score_floor: u16,
    score_ceiling: u16,
}

#[derive(Deserialize)]
struct ParseConfidence {
    label: String,
}

#[derive(Deserialize)]
struct Recommendation {
    label: String,
    status: String,
    thresholds: Thresholds,
    unassessed_required_qualifications: Vec<String>,
}

#[derive(Deserialize)]
struct Thresholds {
    apply_now_minimum_overall_score: u16,
    apply_now_minimum_core_category_score: u16,
    apply_after_edits_minimum_overall_score: u16,
    apply_after_edits_minimum_core_category_score: u16,
}

pub(super) fn check(result: &Value) -> Outcome {
    let result: Match = parse_for_rule(result, Id::COR_12)?;
    result.check_totals()?;
    result.check_clamp()?;
    result.check_gates()
}

impl Match {
    fn items(&self) -> impl Iterator<Item = &Item> {
        self.category_results.iter().flat_map(|category| &category.items)
    }

    fn check_totals(&self) -> Outcome {
        for Category { category, raw_score, score, items } in &self.category_results {
            let listed = self.scores.category_scores.get(category);
            let expected = format_args!("{category} {score} in category_scores too");
            require!(listed == Some(score), Id::COR_12, expected, listed.unwrap_or(&0));

            let shares = COUNTED_KINDS.iter().filter_map(|(kind, weight)| {
                let mut own = items.iter().filter(|item| item.kind == *kind).peekable();
                own.peek()?;
                let points = |it: &Item| 100 * u16::from(it.status == ItemStatus::ConfirmedMatch);
                Some((weighted_mean(own.map(|item| (points(item), 1))), *weight))
            });
            let shares = Vec::from_iter(shares);
            if !shares.is_empty() {
                require_mean(category, *raw_score, shares)?;
            }
        }
        self.scores.check_overall()
    }

    fn check_clamp(&self) -> Outcome {
        let confidence = &self.confidence_context;
        let parsed = [&confidence.resume_parse_confidence, &confidence.job_parse_confidence];
        let is_uncertain = parsed.iter().any(|it| matches!(&*it.label, "low" | "unknown"))
            || confidence.resume_normalization_truncated
            || confidence.job_normalization_truncated;
        let expected =
            format_args!("is_uncertain {is_uncertain}, as the parsers' confidence implies");
        require!(confidence.is_uncertain == is_uncertain, Id::COR_14, expected, !is_uncertain);

        let (floor, ceiling) = match is_uncertain {
            true => (confidence.score_floor, confidence.score_ceiling),
            false => (0, 100),
        };
        for Category { category, raw_score, score, .. } in &self.category_results {
            let held = *raw_score.min(&ceiling).max(&floor);
            let expected =
                format_args!("{category} {held}, its raw score held from {floor} to {ceiling}");
            require!(*score == held, Id::COR_14, expected, score);
        }
        require!(
            !is_uncertain || self.items().all(|item| item.status != ItemStatus::Gap),
            Id::COR_14,
            "only confirmed and unverified items in an uncertain match",
            "a claim that something is missing",
        );
        Ok(())
    }

    fn check_gates(&self) -> Outcome {
        let Recommendation { label, status, thresholds, .. } = &self.recommendation;
        let overall = self.scores.overall_score;
        let core = CORE_CATEGORIES.iter().filter_map(|it| self.scores.category_scores.get(*it));
        let lowest = core.min().copied().unwrap_or_default();
        let is_provisional = self.confidence_context.is_uncertain
            || !self.recommendation.unassessed_required_qualifications.is_empty();
        let has_gap = self.items().any(|item| {
            BLOCKING_KINDS.contains(&&*item.kind) && item.status != ItemStatus::ConfirmedMatch
        });

        let due = if overall < thresholds.apply_after_edits_minimum_overall_score
            || lowest < thresholds.apply_after_edits_minimum_core_category_score
        {
            "improve_first"
        } else if overall < thresholds.apply_now_minimum_overall_score
            || lowest < thresholds.apply_now_minimum_core_category_score
            || is_provisional
            || has_gap
        {
            "apply_after_small_edits"
        } else {
            "apply_now"
        };
        let gaps = if has_gap { "a" } else { "no" };
        let expected = format_args!(
            "{due} for a score of {overall}, a lowest core category of {lowest} and {gaps} blocking gap"
        );
        require!(label == due, Id::COR_13, expected, label);
        let due = if is_provisional { "provisional" } else { "deterministic" };
        require!(status == due, Id::COR_13, format!("a {due} recommendation"), status);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use fake_career::Edit;
    use serde_json::json;

    use super::*;
    use crate::subject::core::breached_requirement;

    /// The requirement that a perfect match of one skill breaks after these edits.
    fn broken_by(edits: &[(&str, Value)]) -> Option<Id> {
        let items = [json!({ "kind": "required_skill", "status": "confirmed_match" })];
        let mut result = json!({
            "overall_score": 100,
            "category_scores": { "skills_match": 100 },
            "scoring_weights": { "skills_match": 30 },
            "category_results":
                [{ "category": "skills_match", "raw_score": 100, "score": 100, "items": items }],
            "confidence_context": {
                "resume_parse_confidence": { "label": "high" }, "resume_normalization_truncated": false,
                "job_parse_confidence": { "label": "medium" }, "job_normalization_truncated": false,
                "is_uncertain": false, "score_floor": 50, "score_ceiling": 75,
            },
            "recommendation": {
                "label": "apply_now", "status": "deterministic", "unassessed_required_qualifications": [],
                "thresholds": {
                    "apply_now_minimum_overall_score": 80, "apply_now_minimum_core_category_score": 70,
                    "apply_after_edits_minimum_overall_score": 60,
                    "apply_after_edits_minimum_core_category_score": 50,
                },
            },
        });
        for (pointer, value) in edits {
            Edit::set(&mut result, pointer, value.clone()).unwrap();
        }
        check(&result).err().as_ref().and_then(breached_requirement)
    }

    #[test]
    fn a_score_must_follow_from_its_items() {
        assert_eq!(broken_by(&[]), None);
        let missing = ("/category_results/0/items/0/status", json!("likely_missing"));
        assert_eq!(broken_by(&[missing]), Some(Id::COR_12));
    }

    #[test]
    fn a_gap_or_an_unassessed_qualification_rules_out_apply_now() {
        let gap = json!({ "kind": "seniority", "status": "partial_match" });
        assert_eq!(broken_by(&[("/category_results/0/items/-", gap)]), Some(Id::COR_13));
        let unassessed = ("/recommendation/unassessed_required_qualifications/-", json!("Grit"));
        assert_eq!(broken_by(&[unassessed]), Some(Id::COR_13));
    }

    #[test]
    fn a_truncated_document_makes_a_match_uncertain_and_clamps_it() {
        let truncated = ("/confidence_context/job_normalization_truncated", json!(true));
        let admitted = ("/confidence_context/is_uncertain", json!(true));
        assert_eq!(broken_by(std::slice::from_ref(&truncated)), Some(Id::COR_14));
        assert_eq!(broken_by(&[truncated, admitted]), Some(Id::COR_14));
    }
}
