//! The rule that a total is the weighted mean of its parts.

use std::collections::BTreeMap;

use career_cases::RequirementId as Id;
use serde::Deserialize;
use serde_json::Value;

use super::parse_for_rule;
use crate::{model::Outcome, subject::core::require};

/// The members that an analysis and a match share.
#[derive(Deserialize)]
pub(super) struct Scores {
    pub overall_score: u16,
    pub category_scores: BTreeMap<String, u16>,
    scoring_weights: BTreeMap<String, u16>,
}

#[derive(Deserialize)]
struct ScoredPart {
    #[serde(default)]
    category: String,
    score: u16,
}

impl Scores {
    pub(super) fn check_overall(&self) -> Outcome {
        let weight = |category| self.scoring_weights.get(category).copied().unwrap_or_default();
        let parts = self.category_scores.iter().map(|(name, score)| (*score, weight(name)));
        require_mean("overall_score", self.overall_score, parts)
    }
}

pub(super) fn check_evaluation(result: &Value) -> Outcome {
    let checks: Vec<ScoredPart> = parse_for_rule(&result["checks"], Id::COR_12)?;
    require_mean(
        "score",
        parse_for_rule(&result["score"], Id::COR_12)?,
        checks.iter().map(|it| (it.score, 1)),
    )
}

pub(super) fn check_analysis(result: &Value) -> Outcome {
    let scores: Scores = parse_for_rule(result, Id::COR_12)?;
    let checks: Vec<ScoredPart> = parse_for_rule(&result["checks"], Id::COR_12)?;
    for (category, score) in &scores.category_scores {
        let own = checks.iter().filter(|check| check.category == *category);
        require_mean(category, *score, own.map(|check| (check.score, 1)))?;
    }
    scores.check_overall()?;
    check_confidence(&result["confidence_context"]["parse_confidence"])
}

/// The signals of a parser's confidence are already weighted, so they are added up.
pub(super) fn check_confidence(confidence: &Value) -> Outcome {
    let signals: Vec<ScoredPart> = parse_for_rule(&confidence["signals"], Id::COR_12)?;
    let sum: u64 = signals.iter().map(|signal| u64::from(signal.score)).sum();
    let expected = format_args!("a confidence of {sum}, which is the sum of its signals");
    require!(confidence["score"] == sum, Id::COR_12, expected, &confidence["score"]);
    Ok(())
}

pub(super) fn require_mean(
    name: &str,
    seen: u16,
    parts: impl IntoIterator<Item = (u16, u16)>,
) -> Outcome {
    let mean = weighted_mean(parts);
    let expected = format_args!("{name} {mean}, which is the weighted mean of its parts");
    require!(seen == mean, Id::COR_12, expected, seen);
    Ok(())
}

/// The mean of scores and their weights, rounded half to even. With no weight it is 0.
pub(super) fn weighted_mean(parts: impl IntoIterator<Item = (u16, u16)>) -> u16 {
    let (mut sum, mut weights) = (0.0, 0.0);
    for (score, weight) in parts {
        sum += f64::from(score) * f64::from(weight);
        weights += f64::from(weight);
    }
    // A float holds these sums exactly, and so holds an exact half exactly.
    let mean = sum / f64::max(weights, 1.0);
    let (whole, fraction) = (mean as u16, mean - f64::from(mean as u16));
    whole + u16::from(fraction > 0.5 || (fraction == 0.5 && whole % 2 == 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_rounds_to_the_even_neighbour() {
        assert_eq!(weighted_mean([(62, 1), (63, 1)]), 62);
        assert_eq!(weighted_mean([(63, 1), (64, 1)]), 64);
        assert_eq!(weighted_mean([(100, 70), (33, 30)]), 80);
        assert_eq!(weighted_mean([]), 0);
    }
}
