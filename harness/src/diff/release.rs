//! Changes to what a release file holds.

use career_matrix::{Descriptor, Release};
use serde_json::json;

use super::{
    change::{Area, Change, Kind, Log},
    walk::{Pair, differences, pair},
};

pub(super) fn compare(old: &Release, new: &Release, changes: &mut Vec<Change>) {
    if old.version != new.version {
        let detail = format_args!("{} -> {}", old.version, new.version);
        Log::new(changes, Area::Version, "core_version").add(Kind::Cosmetic, "", detail);
    }
    names(Area::ErrorCodes, &old.error_codes, &new.error_codes, changes);

    let [old, new] = [old, new].map(|it| it.operations.iter().map(|it| (it.operation_id.id(), it)));
    for (id, descriptors) in pair(old, new) {
        if let Some((old, new)) = Log::new(changes, Area::Catalog, id).both("", descriptors) {
            descriptor(id, old, new, changes);
        }
    }
}

/// The part that only a launcher package can tell.
pub(super) fn compare_packaging(old: &Release, new: &Release, changes: &mut Vec<Change>) {
    names(Area::Targets, &old.targets, &new.targets, changes);
    let shared = |one: &Release, other: &Release| {
        one.targets.iter().filter(|key| other.targets.contains(key)).cloned().collect::<Vec<_>>()
    };
    let mut log = Log::new(changes, Area::Launcher, &old.launcher.package);
    if shared(old, new) != shared(new, old) {
        log.add(Kind::Cosmetic, "", "its targets come in another order");
    }
    // An adapter pins each of these.
    let [old, new] = [old, new].map(|it| json!(it.launcher).to_string());
    differences(&old, &new, "", &mut |path, values| {
        log.add(Kind::Breaking, path, values);
    });
}

fn names(area: Area, old: &[String], new: &[String], changes: &mut Vec<Change>) {
    let [old, new] = [old, new].map(|names| names.iter().map(|name| (name, ())));
    for (name, presence) in pair(old, new) {
        Log::new(changes, area, name).both("", presence);
    }
}

fn descriptor(id: &str, old: &Descriptor, new: &Descriptor, changes: &mut Vec<Change>) {
    let [old, new] = [old, new].map(|it| json!(it).to_string());
    differences(&old, &new, "", &mut |path, values| {
        let (area, kind) = match values {
            Pair::Both(old, new)
                if let (Ok(old), Ok(new)) = (old.parse::<u64>(), new.parse::<u64>()) =>
            {
                // Callers gain from a larger input, but must make room for a larger result.
                let gains = (new > old) == (path == "/maximum_input_bytes");
                (Area::Limits, if gains { Kind::Additive } else { Kind::Breaking })
            }
            _ => (Area::Catalog, Kind::Breaking),
        };
        Log::new(changes, area, id).add(kind, path, values);
    });
}
