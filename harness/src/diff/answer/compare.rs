use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Answer, Answers, Ending, record::is_wording};
use crate::diff::{
    change::{Area, Change, Kind, Log},
    walk::{Pair, differences, pair},
};

/// How far the two sides were asked the same things.
#[derive(Debug, Default, Serialize)]
pub(in crate::diff) struct Coverage {
    /// How many requests both answered.
    pub(in crate::diff) compared: usize,
    /// The cases whose request only the old side answered.
    pub(in crate::diff) only_old: Vec<String>,
    /// The cases whose request only the new side answered.
    pub(in crate::diff) only_new: Vec<String>,
}

pub(in crate::diff) fn compare(
    old: &Answers,
    new: &Answers,
    changes: &mut Vec<Change>,
) -> Coverage {
    let (mut coverage, mut shared) = (Coverage::default(), Vec::new());
    for answers in pair(old, new).into_values() {
        match answers {
            Pair::Removed(old) => coverage.only_old.push(old.case.clone()),
            Pair::Added(new) => coverage.only_new.push(new.case.clone()),
            Pair::Both(old, new) => shared.push((old, new)),
        }
    }
    coverage.compared = shared.len();
    coverage.only_old.sort();
    coverage.only_new.sort();
    shared.sort_by_key(|(_, new)| &new.case);

    // One change to Core shows in many answers. It is told once.
    let mut folded = BTreeMap::new();
    for (old, new) in shared {
        for change in between(old, new) {
            let cases = &mut folded.entry(likeness(&change)).or_insert(change).cases;
            if cases.last() != Some(&new.case) {
                cases.push(new.case.clone());
            }
        }
    }
    changes.extend(folded.into_values());
    coverage
}

fn likeness(change: &Change) -> (String, Kind, String, Option<String>) {
    let detail = change.path.is_empty().then(|| change.detail.clone());
    (change.subject.clone(), change.kind, in_any_item(&change.path), detail)
}

/// `path` without its indexes.
fn in_any_item(path: &str) -> String {
    let steps = path.split('/').map(|step| if step.parse::<usize>().is_ok() { "*" } else { step });
    Vec::from_iter(steps).join("/")
}

fn between(old: &Answer, new: &Answer) -> Vec<Change> {
    let mut changes = Vec::new();
    let subject = new.operation.as_deref().unwrap_or("command line");
    let mut log = Log::new(&mut changes, Area::Answers, subject);
    if old.ending != new.ending {
        let detail = format_args!("{} -> {}", old.ending, new.ending);
        log.add(ending_kind(&old.ending, &new.ending), "", detail);
        return changes;
    }
    // Equal bytes are the usual case, and spare the parsing of every part.
    if old.bytes == new.bytes && old.parts == new.parts {
        return changes;
    }
    // One change to Core shows in each item of a list. It is told once.
    let mut told = BTreeSet::new();
    for (at, parts) in pair(&old.parts, &new.parts) {
        let Some((old, new)) = log.both(at, parts) else { continue };
        match old.json().zip(new.json()) {
            _ if at.is_empty() && old != new => {
                log.add(Kind::Behavioural, at, "the figures in its text changed");
            }
            Some((old, new)) => differences(old, new, at, &mut |path, values| {
                let kind = value_kind(path, values);
                if told.insert((kind, in_any_item(path))) {
                    log.add(kind, path, values);
                }
            }),
            None if old != new => log.add(Kind::Behavioural, at, "changed"),
            None => {}
        }
    }
    if changes.is_empty() {
        Log::new(&mut changes, Area::Answers, subject).add(Kind::Cosmetic, "", "wording or layout");
    }
    changes
}

fn ending_kind(old: &Ending, new: &Ending) -> Kind {
    match (old, new) {
        (_, Ending::Breach(_)) => Kind::Breaking,
        (Ending::Breach(_), _) => Kind::Behavioural,
        (_, Ending::Result) => Kind::Additive,
        _ => Kind::Breaking,
    }
}

fn value_kind(path: &str, values: Pair<&str>) -> Kind {
    let is_wording = |json: &str| json.starts_with('"') && is_wording(path, json);
    match values {
        Pair::Removed(_) => Kind::Breaking,
        Pair::Added(_) => Kind::Additive,
        Pair::Both(old, new) if is_wording(old) && is_wording(new) => Kind::Cosmetic,
        Pair::Both(..) => Kind::Behavioural,
    }
}
