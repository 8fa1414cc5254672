//! [`NotCompared`] names something that could have changed unseen.

use serde::Serialize;

use super::{Side, baseline::Derivation, counts::AnswerCounts};
use crate::text::count;

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(super) struct NotCompared {
    pub what: String,
    pub why: String,
}

impl NotCompared {
    pub(super) fn new(what: impl Into<String>, why: impl Into<String>) -> Self {
        Self { what: what.into(), why: why.into() }
    }

    pub(super) fn of_packaging(side: &Side) -> Option<Self> {
        let (version, baseline) = (&side.release.version, side.baseline.as_ref());
        if let Some(from) = baseline.and_then(|it| it.packaging_from.as_ref()) {
            let why = format!("`capture` saw no launcher, and copied those of {from}");
            return Some(Self::new(format!("{version}'s own targets and launcher"), why));
        }
        let why = "only a baseline that was captured in format 2 holds them";
        let is_unknown = baseline.is_none_or(|it| it.platform.is_none());
        is_unknown.then(|| Self::new(format!("the engines and os of {version}'s launcher"), why))
    }

    pub(super) fn of_baseline(side: &Side) -> Option<Self> {
        let why = match &side.baseline {
            None => "it has no baseline".to_owned(),
            Some(baseline) => {
                let Derivation { from, because } = baseline.derived.as_ref()?;
                format!("its baseline is derived from {from}, because {because}")
            }
        };
        Some(Self::new(format!("{}'s own schemas and answers", side.release.version), why))
    }

    pub(super) fn of_answers(counts: &AnswerCounts) -> impl Iterator<Item = Self> {
        const UNSENT: &str = "the other was not sent the same request";
        let lists = [
            (" of the old Core", UNSENT, &counts.only_old),
            (" of the new Core", UNSENT, &counts.only_new),
            (" in a baseline", "Core varied when it was captured", &counts.varied_when_captured),
        ];
        lists.into_iter().filter_map(|(whose, why, names)| {
            let why = format!("{why}, as in {}", names.first()?);
            Some(Self::new(count(names.len(), "answer") + whose, why))
        })
    }
}
