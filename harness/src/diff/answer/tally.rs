//! A [`ChangeTally`] tells each change to Core once, however many answers show it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::AnswerChange;
use crate::diff::{
    change::{Area, ChangeKind, CoreChange},
    digest::Digest,
    request::DiffRequest,
};

/// A change is tested for mere variation in this many of the answers that show it.
const EXAMPLES_REPEATED: usize = 3;
/// The most requests that are named for one change.
const MAX_NAMED: usize = 500;

#[derive(Default)]
pub(in crate::diff) struct ChangeTally {
    changes: BTreeMap<(Place, ChangeKind, String), TalliedChange>,
    /// How many answers have been repeated for each place.
    repeated: BTreeMap<Place, usize>,
    varying: BTreeMap<(Place, VariedSide), VaryingValue>,
    /// Every sentence that the old Core is known to say.
    pub old_sentences: BTreeSet<Digest>,
}

/// An operation, and a path in its answers without the indexes of list items.
type Place = (String, String);

struct TalliedChange {
    change: CoreChange,
    /// The name of the last request that showed it, which may show it in several list items.
    last_request: String,
    /// For a change of wording, the new sentences of each answer.
    new_sentences: BTreeSet<Vec<Digest>>,
}

/// A part of an answer that one Core gave differently when it was asked again.
#[derive(Debug, Serialize)]
pub(in crate::diff) struct VaryingValue {
    pub side: VariedSide,
    pub subject: String,
    pub path: String,
    /// The two values, from the first request that showed it.
    pub detail: String,
    pub case: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::diff) enum VariedSide {
    Old,
    New,
}

fn place(request: &DiffRequest<'_>, change: &AnswerChange) -> Place {
    let subject = request.call.operation.as_ref().map_or("command line", |it| it.id());
    let steps = change.path.split('/').map(|it| if it.parse::<usize>().is_ok() { "*" } else { it });
    (subject.to_owned(), Vec::from_iter(steps).join("/"))
}

impl ChangeTally {
    /// Whether `request` should be sent again, because one of its changes is still little tested.
    pub(in crate::diff) fn wants_repeat(
        &mut self,
        request: &DiffRequest<'_>,
        changes: &[AnswerChange],
    ) -> bool {
        let mut is_wanted = false;
        for place in BTreeSet::from_iter(changes.iter().map(|change| place(request, change))) {
            let repeated = self.repeated.entry(place).or_default();
            is_wanted |= *repeated < EXAMPLES_REPEATED;
            *repeated += 1;
        }
        is_wanted
    }

    /// Records how two answers of one Core to the same request differ.
    pub(in crate::diff) fn add_variation(
        &mut self,
        request: &DiffRequest<'_>,
        side: VariedSide,
        changes: Vec<AnswerChange>,
    ) {
        for change in changes {
            let place = place(request, &change);
            let (subject, case) = (place.0.clone(), request.name.clone());
            let AnswerChange { path, detail, .. } = change;
            self.varying.entry((place, side)).or_insert(VaryingValue {
                side,
                subject,
                path,
                detail,
                case,
            });
        }
    }

    /// Records how the new Core's answer to `request` differs from the old one's.
    pub(in crate::diff) fn add(&mut self, request: &DiffRequest<'_>, changes: Vec<AnswerChange>) {
        for change in changes {
            let place = place(request, &change);
            let subject = place.0.clone();
            let AnswerChange { kind, path, detail, gist, new_sentences } = change;
            let tallied =
                self.changes.entry((place, kind, gist)).or_insert_with(|| TalliedChange {
                    change: CoreChange::new(kind, Area::Answers, subject, path, detail),
                    last_request: String::new(),
                    new_sentences: BTreeSet::new(),
                });
            if !new_sentences.is_empty() {
                tallied.new_sentences.insert(new_sentences);
            }
            if tallied.last_request != request.name {
                tallied.last_request.clone_from(&request.name);
                tallied.change.case_count += 1;
                if tallied.change.cases.len() < MAX_NAMED {
                    tallied.change.cases.push(request.name.clone());
                }
            }
        }
    }

    /// The changes, and apart from them the values that vary from run to run.
    pub(in crate::diff) fn finish(self) -> (Vec<CoreChange>, Vec<VaryingValue>) {
        let varying_places = BTreeSet::from_iter(self.varying.keys().map(|(place, _)| place));
        let steady =
            self.changes.into_iter().filter(|((place, ..), _)| !varying_places.contains(place));
        let changes = steady.map(|(_, TalliedChange { mut change, new_sentences, .. })| {
            let were_all_said =
                |new: &Vec<Digest>| new.iter().all(|it| self.old_sentences.contains(it));
            if new_sentences.iter().any(were_all_said) {
                change.kind = ChangeKind::Behavioural;
                if change.path.is_empty() {
                    change.detail = "it chooses other sentences".into();
                }
            }
            change
        });
        let mut changes = Vec::from_iter(changes);
        // A report may be cut short, so warnings come first, and then totals before their parts.
        changes.sort_by_key(|it| (!it.path.starts_with("/warnings"), it.path.matches('/').count()));
        (changes, self.varying.into_values().collect())
    }
}
