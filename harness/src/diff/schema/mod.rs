//! Changes to the schemas that Core publishes.

mod node;
mod outline;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use career_matrix::Release;

use self::node::Direction;
pub(super) use self::outline::SchemaOutline;
use super::{
    change::{Area, ChangeKind, ChangeLog, CoreChange},
    walk::{differences, pair},
};
use crate::subject::core::ERROR_SCHEMA;

/// Where the error schema lists the codes, whose changes are told by name.
const ERROR_CODES: &str = "/properties/code/enum";

/// The outline of each schema, keyed by the schema's id.
pub(super) type SchemaOutlines = BTreeMap<String, SchemaOutline>;

/// Which schemas there are, which a release file tells without a baseline.
pub(super) fn compare_lists(old: &Release, new: &Release, changes: &mut Vec<CoreChange>) {
    let [old, new] = [old, new].map(|it| it.schemas.iter().map(|it| (&it.id, &it.file_name)));
    for (id, file_names) in pair(old, new) {
        let mut log = ChangeLog::new(changes, Area::Schemas, id);
        if let Some((old, new)) = log.both_or_log("", file_names).filter(|(old, new)| old != new) {
            log.add(ChangeKind::Breaking, "", format_args!("file name {old} -> {new}"));
        }
    }
}

/// What is in the schemas that both sides have. `release` is the old one, which callers know.
pub(super) fn compare(
    release: &Release,
    old: &SchemaOutlines,
    new: &SchemaOutlines,
) -> Vec<CoreChange> {
    let operations = release.operations.iter();
    let inputs = operations.clone().filter_map(|it| it.input_schema_id.as_deref());
    let inputs = with_needs(inputs, release, old);
    let outputs = with_needs(operations.map(|it| it.output_schema_id.as_str()), release, old);
    let shared = || old.iter().filter_map(|(id, old)| Some((id.as_str(), old, new.get(id)?)));

    let mut changes = Vec::new();
    for (id, old, new) in shared() {
        let to_core = inputs.contains(id);
        let direction = Direction { to_core, from_core: outputs.contains(id) || !to_core };
        direction.compare(
            &old.root,
            &new.root,
            "",
            &mut ChangeLog::new(&mut changes, Area::Schemas, id),
        );
    }

    let reshaped: BTreeSet<String> = changes.iter().map(|it| it.subject.clone()).collect();
    for (id, was, is) in shared().filter(|(id, ..)| !reshaped.contains(*id)) {
        let mut log = ChangeLog::new(&mut changes, Area::Schemas, id);
        log_rewording(was, is, &mut log);
        let is_explained =
            || with_needs([id], release, old).iter().any(|it| reshaped.contains(*it));
        if was.bundle != is.bundle && !is_explained() {
            log.add(
                ChangeKind::Behavioural,
                "",
                "its bundle changed, though what it bundles did not",
            );
        }
    }
    changes.retain(|it| (it.subject.as_str(), it.path.as_str()) != (ERROR_SCHEMA, ERROR_CODES));
    changes
}

fn log_rewording(old: &SchemaOutline, new: &SchemaOutline, log: &mut ChangeLog<'_>) {
    if old.export == new.export {
        return;
    }
    match old.export.value().zip(new.export.value()) {
        Some((old, new)) => {
            differences(&old, &new, "", &mut |path, values| {
                log.add(ChangeKind::Cosmetic, path, values);
            });
        }
        None => log.add(ChangeKind::Cosmetic, "", "a title, description, address or order changed"),
    }
}

/// These schemas, and all that they refer to.
fn with_needs<'a>(
    ids: impl IntoIterator<Item = &'a str>,
    release: &'a Release,
    outlines: &SchemaOutlines,
) -> BTreeSet<&'a str> {
    let (mut pending, mut found) = (Vec::from_iter(ids), BTreeSet::new());
    while let Some(id) = pending.pop() {
        if let (true, Some(outline)) = (found.insert(id), outlines.get(id)) {
            let needed = release.schemas.iter().filter(|it| outline.needs.contains(&it.file_name));
            pending.extend(needed.map(|it| it.id.as_str()));
        }
    }
    found
}
