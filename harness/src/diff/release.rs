//! Changes to what a release file holds.

use career_matrix::{Descriptor, Release};
use serde_json::json;

use super::{
    Side,
    baseline::LauncherPlatform,
    change::{Area, ChangeKind, ChangeLog, CoreChange},
    walk::{Difference, Pair, differences, pair, pointer},
};
use crate::text::excerpt;

pub(super) fn compare(old: &Release, new: &Release, changes: &mut Vec<CoreChange>) {
    if old.version != new.version {
        let detail = format_args!("{} -> {}", old.version, new.version);
        ChangeLog::new(changes, Area::Version, "core_version").add(
            ChangeKind::Cosmetic,
            "",
            detail,
        );
    }
    compare_names(Area::ErrorCodes, &old.error_codes, &new.error_codes, changes);

    let [old, new] = [old, new].map(|it| it.operations.iter().map(|it| (it.operation_id.id(), it)));
    for (id, descriptors) in pair(old, new) {
        if let Some((old, new)) =
            ChangeLog::new(changes, Area::Catalog, id).both_or_log("", descriptors)
        {
            compare_descriptors(id, old, new, changes);
        }
    }
}

/// Compares what only a launcher package can tell.
pub(super) fn compare_packaging(old: &Side, new: &Side, changes: &mut Vec<CoreChange>) {
    let platforms = [old, new].map(|side| side.baseline.as_ref()?.platform.as_ref());
    let (old, new) = (&old.release, &new.release);
    compare_names(Area::Targets, &old.targets, &new.targets, changes);
    let shared = |one: &Release, other: &Release| {
        one.targets.iter().filter(|key| other.targets.contains(key)).cloned().collect::<Vec<_>>()
    };
    let mut log = ChangeLog::new(changes, Area::Launcher, &old.launcher.package);
    if shared(old, new) != shared(new, old) {
        log.add(ChangeKind::Cosmetic, "", "its targets come in another order");
    }
    // An adapter pins each of these.
    let [old, new] = [old, new].map(|it| json!(it.launcher));
    differences(&old, &new, "", &mut |path, values| {
        log.add(ChangeKind::Breaking, path, values);
    });
    if let [Some(old), Some(new)] = platforms {
        compare_platforms(old, new, &mut log);
    }
}

/// An engine's range is not taken apart, so any change to one may leave a user out.
fn compare_platforms(old: &LauncherPlatform, new: &LauncherPlatform, log: &mut ChangeLog<'_>) {
    for (engine, ranges) in pair(&old.engines, &new.engines) {
        let (kind, detail) = match ranges {
            Pair::Both(old, new) if old == new => continue,
            Pair::Both(old, new) => (ChangeKind::Breaking, format!("{old} -> {new}")),
            Pair::Added(new) => (ChangeKind::Breaking, format!("any -> {new}")),
            Pair::Removed(old) => (ChangeKind::Additive, format!("{old} -> any")),
        };
        log.add(kind, &pointer("/engines", engine), excerpt(&detail));
    }
    if old.os != new.os {
        // npm reads a name that starts with `!` as a system that is ruled out.
        let rules_out = new.os.difference(&old.os).any(|name| name.starts_with('!'));
        let keeps_all = !old.os.is_empty() && old.os.is_subset(&new.os) && !rules_out;
        let kind = if new.os.is_empty() || keeps_all {
            ChangeKind::Additive
        } else {
            ChangeKind::Breaking
        };
        let [old, new] =
            [old, new].map(|it| if it.os.is_empty() { json!("any") } else { json!(it.os) });
        log.add(kind, "/os", excerpt(&format!("{old} -> {new}")));
    }
}

fn compare_names(area: Area, old: &[String], new: &[String], changes: &mut Vec<CoreChange>) {
    let [old, new] = [old, new].map(|names| names.iter().map(|name| (name, ())));
    for (name, presence) in pair(old, new) {
        ChangeLog::new(changes, area, name).both_or_log("", presence);
    }
}

fn compare_descriptors(
    id: &str,
    old: &Descriptor,
    new: &Descriptor,
    changes: &mut Vec<CoreChange>,
) {
    let [old, new] = [old, new].map(|it| json!(it));
    differences(&old, &new, "", &mut |path, values| {
        let (area, kind) = match values {
            Difference::Changed(old, new)
                if let (Some(old), Some(new)) = (old.as_u64(), new.as_u64()) =>
            {
                // Callers gain from a larger input, but must make room for a larger result.
                let gains = (new > old) == (path == "/maximum_input_bytes");
                (Area::Limits, if gains { ChangeKind::Additive } else { ChangeKind::Breaking })
            }
            _ => (Area::Catalog, ChangeKind::Breaking),
        };
        ChangeLog::new(changes, area, id).add(kind, path, values);
    });
}
