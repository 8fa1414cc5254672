//! [`Coverage`]: what a run says about each requirement.

use std::collections::{BTreeSet, HashMap};

use career_cases::{Level, Requirement, Suite};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseResult, Check};

/// What a run says about one requirement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    /// The requirement's id.
    pub id: String,
    /// Whether it is required or hardened.
    pub level: Level,
    /// What it asks.
    pub text: String,
    /// Whether it holds.
    pub standing: Standing,
    /// The cases of the run that cover it.
    pub cases: Vec<String>,
    /// How many other cases of the suite cover it, and were not selected or not reached.
    #[serde(default)]
    pub left_out: usize,
    /// The cases in which it did not hold, known failures included. Any case can break a
    /// requirement that is checked everywhere, such as privacy.
    pub broken_by: Vec<String>,
}

/// Whether a requirement holds.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// Each of its cases that applies here ran, and it held in all.
    Holds,
    /// It held wherever it was tried, but some of its cases were left out or could not be run.
    PartlyTested,
    /// None of its cases ran.
    Untested,
    /// It failed only at the hardened level.
    NotHardened,
    /// It failed at the required level.
    Broken,
}

impl Coverage {
    /// Every requirement that `cases` cover or break, in the contract's order. `total` says how
    /// many cases the whole suite has for a requirement.
    pub(crate) fn of<'r>(
        cases: impl IntoIterator<Item = &'r CaseResult>,
        total: impl Fn(&str) -> usize,
    ) -> Vec<Self> {
        let mut related = HashMap::<_, Vec<_>>::new();
        for case in cases {
            let ids: BTreeSet<_> = case.requirements().collect();
            ids.into_iter().for_each(|id| related.entry(id).or_default().push(case));
        }
        let all = Requirement::all().iter();
        all.filter_map(|it| Some(Self::of_one(it, related.get(&*it.id)?, total(&it.id)))).collect()
    }

    pub(crate) fn of_run(results: &[CaseResult], suite: &Suite) -> Vec<Self> {
        let mut totals = HashMap::<&str, usize>::new();
        for id in suite.cases().flat_map(|case| &case.covers) {
            *totals.entry(&id.get().id).or_default() += 1;
        }
        Self::of(results, |id| totals.get(id).copied().unwrap_or_default())
    }

    fn of_one(requirement: &Requirement, cases: &[&CaseResult], total: usize) -> Self {
        let Requirement { id, level, text } = requirement.clone();
        let covering = || cases.iter().filter(|case| case.covers.contains(&requirement.id));
        let left_out = total.saturating_sub(covering().count());
        let breaches: Vec<_> = cases
            .iter()
            .filter_map(|case| Some((&case.id, worst_broken_level(requirement, case)?)))
            .collect();
        let is_inconclusive = |case: &&CaseResult| {
            case.is_left_unchecked() || case.findings.iter().any(|finding| finding.incidental)
        };
        let standing = match breaches.iter().map(|(_, level)| level).min() {
            Some(Level::Required) => Standing::Broken,
            Some(Level::Hardened) => Standing::NotHardened,
            None if !covering().any(|case| case.has_run()) => Standing::Untested,
            None if left_out > 0 || covering().any(is_inconclusive) => Standing::PartlyTested,
            None => Standing::Holds,
        };
        let ids = |ids: BTreeSet<&String>| ids.into_iter().cloned().collect();
        let cases = ids(covering().map(|case| &case.id).collect());
        let broken_by = ids(breaches.iter().map(|(id, _)| *id).collect());
        Self { id, level, text, standing, cases, left_out, broken_by }
    }
}

/// The most serious level at which `case` breaks `requirement`.
///
/// A failed expectation names just one of the requirements that its case covers, but it could be
/// any of them at its level, so none of those is said to hold.
fn worst_broken_level(requirement: &Requirement, case: &CaseResult) -> Option<Level> {
    let is_covered = case.covers.contains(&requirement.id);
    let findings = case.findings.iter().filter(|finding| finding.check != Check::KnownFailure);
    let breaches = findings.filter(|finding| {
        let named = finding.broken_requirement();
        let is_the_cases_own = !finding.incidental
            && named.is_none_or(|named| case.covers.iter().any(|id| id == named));
        named == Some(&requirement.id)
            || (is_covered && is_the_cases_own && finding.level == requirement.level)
    });
    breaches.map(|finding| finding.level).min()
}

impl Standing {
    /// Its name, as it is shown.
    pub fn name(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::PartlyTested => "partly tested",
            Self::Untested => "untested",
            Self::NotHardened => "not hardened",
            Self::Broken => "broken",
        }
    }
}
