//! The results that Core alone made: an analysis and a match.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize, Serializer};

use super::projection::{Authority, Projection};

#[derive(Serialize, Deserialize)]
pub(crate) struct Analysis {
    pub(crate) overall_score: u8,
    pub(crate) category_scores: BTreeMap<String, u8>,
    pub(crate) confidence_context: AnalysisConfidence,
    #[serde(serialize_with = "first_two")]
    pub(crate) top_strengths: Vec<Finding>,
    #[serde(serialize_with = "first_two")]
    pub(crate) top_weaknesses: Vec<Finding>,
    #[serde(serialize_with = "first_two")]
    pub(crate) improvement_actions: Vec<Action>,
    #[serde(skip_serializing)]
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) checks: Vec<ExplainedScore>,
}

/// A check of an analysis, or a category of a match. Only a person's detailed view shows these.
#[derive(Default, Deserialize)]
#[serde(default)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct ExplainedScore {
    pub(crate) category: String,
    pub(crate) score: u8,
    pub(crate) outcome: String,
    pub(crate) explanation: String,
}

impl Projection for Analysis {
    const SCHEMA: &str = "career.resume_analysis.v1";
    const AUTHORITY: Option<Authority> = None;
}

#[derive(Serialize, Deserialize)]
pub(crate) struct AnalysisConfidence {
    pub(crate) parse_confidence: Confidence,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Confidence {
    label: String,
    score: u8,
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.score, self.label)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Finding {
    area: String,
    pub(crate) title: String,
    pub(crate) status: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Action {
    priority: u8,
    area: String,
    pub(crate) action: String,
    basis_check_id: String,
    pub(crate) status: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Match {
    pub(crate) overall_score: u8,
    category_scores: BTreeMap<String, u8>,
    pub(crate) confidence_context: MatchConfidence,
    #[serde(serialize_with = "first_two")]
    top_strengths: Vec<Requirement>,
    #[serde(serialize_with = "first_two")]
    pub(crate) top_gaps: Vec<Requirement>,
    pub(crate) recommendation: Verdict,
    #[serde(skip_serializing)]
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) category_results: Vec<ExplainedScore>,
}

impl Projection for Match {
    const SCHEMA: &str = "career.job_match.v1";
    const AUTHORITY: Option<Authority> = None;
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MatchConfidence {
    resume_parse_confidence: Confidence,
    job_parse_confidence: Confidence,
    pub(crate) is_uncertain: bool,
}

/// Something that a vacancy asks for, and whether the resume shows it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Requirement {
    category: String,
    pub(crate) item: String,
    pub(crate) status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    match_type: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub(crate) label: Recommendation,
    pub(crate) status: Certainty,
}

/// The variants are in order from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Recommendation {
    ImproveFirst,
    ApplyAfterSmallEdits,
    ApplyNow,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Certainty {
    Deterministic,
    Provisional,
}

/// A summary shows only the start of a list, which Core gives in order of importance.
fn first_two<S: Serializer>(list: &[impl Serialize], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(list.iter().take(2))
}
