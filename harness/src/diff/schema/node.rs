//! What a change within one schema means.

use std::collections::BTreeSet;

use serde_json::Number;

use super::outline::SchemaNode;
use crate::{
    diff::{
        change::{ChangeKind, ChangeLog},
        digest::DigestedValue,
        walk::{Pair, differences, pair, pointer},
    },
    text::{count, excerpt},
};

/// Which way the documents of a schema travel. They may travel both ways.
#[derive(Clone, Copy, Debug)]
pub(super) struct Direction {
    pub(super) to_core: bool,
    pub(super) from_core: bool,
}

impl Direction {
    /// Core may safely take more, and safely give less.
    fn kind(self, allows_more: bool) -> ChangeKind {
        let breaks = if allows_more { self.from_core } else { self.to_core };
        if breaks { ChangeKind::Breaking } else { ChangeKind::Additive }
    }

    pub(super) fn compare(
        self,
        old: &SchemaNode,
        new: &SchemaNode,
        at: &str,
        log: &mut ChangeLog<'_>,
    ) {
        log_changed_rule(&old.rule, &new.rule, at, log);
        if old.optional != new.optional {
            let detail = if new.optional { "no longer required" } else { "now required" };
            log.add(self.kind(new.optional), at, detail);
        }
        for (keyword, values) in pair(&old.limits, &new.limits) {
            self.limit(keyword, values, &pointer(at, keyword), log);
        }
        self.choices(old.choices.as_ref(), new.choices.as_ref(), &pointer(at, "enum"), log);

        let items = pointer(at, "items");
        match (&old.items, &new.items) {
            (Some(old), Some(new)) => self.compare(old, new, &items, log),
            (Some(_), None) => log.add(self.kind(true), &items, "removed"),
            (None, Some(_)) => log.add(self.kind(false), &items, "added"),
            (None, None) => {}
        }
        for (keyword, old, new) in [
            ("properties", &old.members, &new.members),
            ("$defs", &old.definitions, &new.definitions),
        ] {
            for (name, nodes) in pair(old, new) {
                let at = pointer(&pointer(at, keyword), name);
                if keyword == "properties" && matches!(nodes, Pair::Added(it) if !it.optional) {
                    log.add(self.kind(false), &at, "added, and required");
                } else if let Some((old, new)) = log.both_or_log(&at, nodes) {
                    self.compare(old, new, &at, log);
                }
            }
        }
    }

    fn limit(self, keyword: &str, values: Pair<&Number>, at: &str, log: &mut ChangeLog<'_>) {
        match values {
            Pair::Removed(old) => log.add(self.kind(true), at, format_args!("{old} -> none")),
            Pair::Added(new) => log.add(self.kind(false), at, format_args!("none -> {new}")),
            Pair::Both(old, new) if old.as_f64() == new.as_f64() => {}
            Pair::Both(old, new) => {
                let allows_more = (new.as_f64() > old.as_f64()) == keyword.starts_with("max");
                log.add(self.kind(allows_more), at, format_args!("{old} -> {new}"));
            }
        }
    }

    /// A new choice is additive even in a result, as a new error code is.
    fn choices(
        self,
        old: Option<&BTreeSet<DigestedValue>>,
        new: Option<&BTreeSet<DigestedValue>>,
        at: &str,
        log: &mut ChangeLog<'_>,
    ) {
        match (old, new) {
            (Some(old), Some(new)) => {
                for (kind, verb, one, other) in [
                    (ChangeKind::Breaking, "loses", old, new),
                    (ChangeKind::Additive, "gains", new, old),
                ] {
                    let only: Vec<&DigestedValue> = one.difference(other).collect();
                    if !only.is_empty() {
                        log.add(kind, at, format_args!("{verb} {}", listed(&only)));
                    }
                }
            }
            (Some(_), None) => log.add(self.kind(true), at, "removed"),
            (None, Some(_)) => log.add(self.kind(false), at, "added"),
            (None, None) => {}
        }
    }
}

/// Whether one type, pattern or combination allows more than another cannot be decided in general,
/// so any change counts as breaking.
fn log_changed_rule(old: &DigestedValue, new: &DigestedValue, at: &str, log: &mut ChangeLog<'_>) {
    if old == new {
        return;
    }
    match old.value().zip(new.value()) {
        Some((old, new)) => {
            differences(&old, &new, at, &mut |path, values| {
                log.add(ChangeKind::Breaking, path, values);
            });
        }
        None => log.add(ChangeKind::Breaking, at, "its type, reference or another rule changed"),
    }
}

fn listed(choices: &[&DigestedValue]) -> String {
    let values: Option<Vec<_>> = choices.iter().map(|it| Some(it.value()?.to_string())).collect();
    values.map_or_else(|| count(choices.len(), "value"), |values| excerpt(&values.join(", ")))
}
