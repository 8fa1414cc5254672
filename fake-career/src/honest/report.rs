//! Parts that several results have.

use schemars::JsonSchema;
use serde::Serialize;

/// The message of every warning, and every explanation. It tells the fake from a real Core.
pub const SYNTHETIC: &str = "Synthetic output of the fake Core; it judges nothing.";

/// A list that the fake always leaves empty.
pub(super) type Empty = [String; 0];

pub(super) fn percent(part: usize, whole: usize) -> usize {
    divide_rounding_to_even(100 * part, whole)
}

/// Divides as Core does, rounding a half to the even neighbour. Dividing by 0 gives 0.
pub(super) fn divide_rounding_to_even(sum: usize, count: usize) -> usize {
    let Some(whole) = sum.checked_div(count) else { return 0 };
    whole + usize::from(2 * (sum % count) + whole % 2 > count)
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Warning {
    code: &'static str,
    message: &'static str,
    #[serde(flatten)]
    related: Option<Related>,
}

/// What a warning is about, under the name that its result uses.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Related {
    Fields { related_fields: Empty },
    Sections { related_sections: Empty },
    Categories { related_categories: Empty },
}

impl Related {
    pub(super) const FIELDS: Option<Self> = Some(Self::Fields { related_fields: [] });
    pub(super) const SECTIONS: Option<Self> = Some(Self::Sections { related_sections: [] });
    pub(super) const CATEGORIES: Option<Self> = Some(Self::Categories { related_categories: [] });
}

pub(super) fn warnings(codes: &[&'static str], related: Option<Related>) -> Vec<Warning> {
    let warning = |&code| Warning { code, message: SYNTHETIC, related: related.clone() };
    codes.iter().map(warning).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Detection {
    Detected,
    NotDetected,
}

impl From<bool> for Detection {
    fn from(found: bool) -> Self {
        if found { Self::Detected } else { Self::NotDetected }
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct FieldStatus {
    field: &'static str,
    status: Detection,
}

impl From<(&'static str, bool)> for FieldStatus {
    fn from((field, found): (&'static str, bool)) -> Self {
        Self { field, status: found.into() }
    }
}

/// How much of a document was recognised.
#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Confidence {
    label: Level,
    score: usize,
    max_score: usize,
    signals: Vec<Signal>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Level {
    Low,
    High,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Signal {
    signal: &'static str,
    score: usize,
    max_score: usize,
    evidence: [&'static str; 1],
}

impl Confidence {
    /// From each signal's name, its worth, and whether the document earns it.
    pub(super) fn new(is_low: bool, signals: &[(&'static str, usize, bool)]) -> Self {
        let signal = |&(signal, max_score, earned)| {
            let score = if earned { max_score } else { 0 };
            Signal { signal, score, max_score, evidence: [SYNTHETIC] }
        };
        let signals: Vec<Signal> = signals.iter().map(signal).collect();
        Self {
            label: if is_low { Level::Low } else { Level::High },
            score: signals.iter().map(|signal| signal.score).sum(),
            max_score: 100,
            signals,
        }
    }

    /// The same signals with a high label. The fake has no uncertain matches.
    pub(super) fn never_low(self) -> Self {
        Self { label: Level::High, ..self }
    }
}
