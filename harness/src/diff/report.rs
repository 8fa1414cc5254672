use anyhow::{Result, ensure};
use career_matrix::Version;
use serde::Serialize;

use super::{
    Snapshot,
    answer::{self, Coverage},
    change::{Area, Change, Kind, Log},
    gap::Gap,
    release, schema,
    snapshot::Source,
    walk::{Pair, pair},
};

/// All that differs between two Cores. This is the format of `diff --json`.
#[derive(Debug, Serialize)]
pub(crate) struct Diff {
    format: u32,
    pub(super) old: Side,
    pub(super) new: Side,
    /// Whether any change is more than cosmetic.
    pub(crate) changed: bool,
    /// Whether `not_compared` is empty.
    complete: bool,
    /// The gravest first.
    pub(super) changes: Vec<Change>,
    pub(super) answers: Coverage,
    /// What could have changed unseen.
    pub(super) not_compared: Vec<Gap>,
}

#[derive(Debug, Serialize)]
pub(super) struct Side {
    pub(super) version: Version,
    pub(super) source: Source,
}

impl Diff {
    pub(crate) fn between(old: &Snapshot, new: &Snapshot) -> Result<Self> {
        let (mut changes, mut answers) = (Vec::new(), Coverage::default());
        release::compare(&old.release, &new.release, &mut changes);
        compare_oddities(old, new, &mut changes);
        schema::compare_lists(&old.release, &new.release, &mut changes);

        let mut gaps = Vec::new();
        if old.source.names_targets() && new.source.names_targets() {
            release::compare_packaging(&old.release, &new.release, &mut changes);
            gaps.extend([old, new].into_iter().filter_map(Gap::of_packaging));
        } else {
            gaps.push(Gap::of_bare_binary());
        }

        gaps.extend([old, new].into_iter().filter_map(Gap::of_baseline));
        if let (Some(was), Some(is)) = (&old.baseline, &new.baseline)
            && !(old.borrows_from(new) || new.borrows_from(old))
        {
            changes.extend(schema::compare(&old.release, &was.schemas, &is.schemas));
            answers = answer::compare(&was.answers, &is.answers, &mut changes);
            ensure!(
                answers.compared > 0,
                "the two sides have no request in common; capture the stored one again"
            );
            gaps.extend(Gap::of_answers(&answers));
        }
        changes.sort_by_key(|change| (change.kind, change.area));
        gaps.dedup();

        let changed = changes.iter().any(|change| change.kind != Kind::Cosmetic);
        let side = |it: &Snapshot| Side { version: it.release.version.clone(), source: it.source };
        Ok(Self {
            format: 1,
            old: side(old),
            new: side(new),
            changed,
            complete: gaps.is_empty(),
            changes,
            answers,
            not_compared: gaps,
        })
    }
}

/// An adapter refuses a catalog that it does not wholly understand.
fn compare_oddities(old: &Snapshot, new: &Snapshot, changes: &mut Vec<Change>) {
    let [old, new] = [old, new].map(|it| it.oddities.iter().map(|oddity| (oddity, ())));
    for (oddity, presence) in pair(old, new) {
        let lead = match presence {
            Pair::Both(..) => continue,
            Pair::Added(()) => "now has",
            Pair::Removed(()) => "no longer has",
        };
        let detail = format_args!("{lead} {}", oddity.what);
        Log::new(changes, Area::Catalog, &oddity.subject).add(Kind::Breaking, "", detail);
    }
}
