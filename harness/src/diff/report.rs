//! A [`Diff`] is all that differs between two Cores. It is also the format of `diff --json`.

use std::{collections::BTreeSet, fmt};

use career_matrix::Version;
use serde::Serialize;

use super::{
    Side,
    answer::{VariedSide, VaryingValue},
    change::{Area, ChangeKind, ChangeLog, CoreChange},
    counts::AnswerCounts,
    effect::Effect,
    findings::AnswerFindings,
    not_compared::NotCompared,
    own_corpus::OwnCounts,
    performance::Measurement,
    release, schema,
    source::Source,
    walk::{Pair, pair},
};
use crate::check::core::UnseenValues;

/// The places in a result that its effect is read from.
const CONCLUSION_PATHS: [&str; 4] =
    ["/overall_score", "/score", "/recommendation", "/recommendation/label"];

#[derive(Debug, Serialize)]
pub(crate) struct Diff {
    format: u32,
    pub(super) old: SideName,
    pub(super) new: SideName,
    pub verdict: DiffVerdict,
    /// Whether any change is more than cosmetic.
    changed: bool,
    /// Whether `not_compared` is empty.
    complete: bool,
    /// There is none if no scores could be compared.
    pub(super) effect: Option<Effect>,
    /// The gravest come first.
    pub(super) changes: Vec<CoreChange>,
    pub(super) varying: Vec<VaryingValue>,
    pub(super) performance: Vec<Measurement>,
    pub(super) answers: AnswerCounts,
    pub(super) own_corpus: Option<OwnCounts>,
    pub(super) unseen_values: Option<UnseenValues>,
    pub(super) not_compared: Vec<NotCompared>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DiffVerdict {
    /// No change is more than cosmetic.
    Same,
    Changed,
    /// Nothing is known to have changed, but the new Core's answers vary from run to run.
    Unstable,
}

#[derive(Debug, Serialize)]
pub(super) struct SideName {
    version: Version,
    source: Source,
}

impl Diff {
    /// What differs without any request being sent.
    pub(super) fn of_releases(old: &Side, new: &Side) -> Self {
        let (mut changes, mut not_compared) = (Vec::new(), Vec::new());
        release::compare(&old.release, &new.release, &mut changes);
        compare_unsupported(old, new, &mut changes);
        schema::compare_lists(&old.release, &new.release, &mut changes);
        if old.names_targets() && new.names_targets() {
            release::compare_packaging(old, new, &mut changes);
            not_compared.extend([old, new].into_iter().filter_map(NotCompared::of_packaging));
        } else {
            let why = "a bare binary does not name them; a launcher package does";
            not_compared.push(NotCompared::new("targets and launcher", why));
        }
        not_compared.extend([old, new].into_iter().filter_map(NotCompared::of_baseline));
        if let (Some(was), Some(is)) = (&old.baseline, &new.baseline) {
            changes.extend(schema::compare(&old.release, &was.schemas, &is.schemas));
        }

        let name = |it: &Side| SideName { version: it.release.version.clone(), source: it.source };
        Self {
            format: 1,
            old: name(old),
            new: name(new),
            verdict: DiffVerdict::Same,
            changed: false,
            complete: false,
            effect: None,
            changes,
            varying: Vec::new(),
            performance: Vec::new(),
            answers: AnswerCounts::default(),
            own_corpus: None,
            unseen_values: None,
            not_compared,
        }
    }

    pub(super) fn add_answers(&mut self, old: &Side, new: &Side, findings: AnswerFindings) {
        let (changes, varying) = findings.changes.finish();
        self.changes.extend(changes);
        self.not_compared.extend(NotCompared::of_answers(&findings.counts));
        if varying.iter().any(|value| value.side == VariedSide::Old) {
            let why = "the old Core gives different ones from run to run";
            self.not_compared.push(NotCompared::new("the values that vary", why));
        }

        let mut baselines = [old, new].into_iter().filter_map(|side| side.baseline.as_ref());
        if let Some(earlier) = baselines.find(|baseline| !baseline.has_conclusions()) {
            let why =
                format!("the baseline of {} is in format 1; capture it again", earlier.version);
            let what = "the effect on scores and recommendations, and the text of warnings";
            self.not_compared.push(NotCompared::new(what, why));
        } else {
            let unsteady = varying.iter().filter(|value| CONCLUSION_PATHS.contains(&&*value.path));
            let unsteady = BTreeSet::from_iter(unsteady.map(|value| &*value.subject));
            let effect = findings.effect.finish(|operation| unsteady.contains(operation));
            self.effect = (!effect.scores.is_empty()).then_some(effect);
        }
        (self.answers, self.varying) = (findings.counts, varying);
    }

    pub(super) fn add_performance(&mut self, measurements: Vec<Measurement>) {
        measurements.iter().for_each(|measurement| measurement.flag(&mut self.changes));
        self.performance = measurements;
    }

    /// Puts the changes in order, and gives the verdict.
    pub(super) fn finish(mut self) -> Self {
        self.changes.sort_by_key(|change| (change.kind, change.area));
        self.not_compared.dedup();
        self.complete = self.not_compared.is_empty();
        self.changed = self.changes.iter().any(|change| change.kind != ChangeKind::Cosmetic);
        if self.changed {
            self.verdict = DiffVerdict::Changed;
        } else if self.varying.iter().any(|value| value.side == VariedSide::New) {
            self.verdict = DiffVerdict::Unstable;
        }
        self
    }
}

/// An adapter refuses a catalog that it does not wholly understand.
fn compare_unsupported(old: &Side, new: &Side, changes: &mut Vec<CoreChange>) {
    let [old, new] = [old, new].map(|side| side.unsupported.iter().map(|entry| (entry, ())));
    for (entry, presence) in pair(old, new) {
        let lead = match presence {
            Pair::Both(..) => continue,
            Pair::Added(()) => "now has",
            Pair::Removed(()) => "no longer has",
        };
        let detail = format_args!("{lead} {}", entry.what);
        ChangeLog::new(changes, Area::Catalog, &entry.subject).add(
            ChangeKind::Breaking,
            "",
            detail,
        );
    }
}

impl fmt::Display for SideName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.version, self.source)
    }
}
