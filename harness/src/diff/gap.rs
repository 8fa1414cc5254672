use serde::Serialize;

use super::{Snapshot, answer::Coverage, baseline::Derivation};
use crate::text::count;

/// Something that could have changed unseen.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub(super) struct Gap {
    pub(super) what: String,
    pub(super) why: String,
}

impl Gap {
    pub(super) fn of_bare_binary() -> Self {
        Self {
            what: "targets and launcher".to_owned(),
            why: "a bare binary does not name them; a launcher package does".to_owned(),
        }
    }

    pub(super) fn of_packaging(side: &Snapshot) -> Option<Self> {
        let from = side.baseline.as_ref()?.packaging_from.as_ref()?;
        Some(Self {
            what: format!("{}'s own targets and launcher", side.release.version),
            why: format!("`capture` saw no launcher, and copied those of {from}"),
        })
    }

    pub(super) fn of_baseline(side: &Snapshot) -> Option<Self> {
        let version = &side.release.version;
        let why = match &side.baseline {
            None => "it has no baseline".to_owned(),
            Some(baseline) => {
                let Derivation { from, because } = baseline.derived.as_ref()?;
                format!("its baseline is derived from {from}, because {because}")
            }
        };
        Some(Self { what: format!("{version}'s own schemas and answers"), why })
    }

    pub(super) fn of_answers(coverage: &Coverage) -> impl Iterator<Item = Self> {
        let sides = [("old", &coverage.only_old), ("new", &coverage.only_new)];
        sides.into_iter().filter_map(|(side, cases)| {
            Some(Self {
                what: format!("{} of the {side} Core", count(cases.len(), "answer")),
                why: format!("the other was not sent the same request, as in {}", cases.first()?),
            })
        })
    }
}
