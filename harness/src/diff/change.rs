//! A [`CoreChange`] is one way in which the new Core differs from the old.

use std::fmt;

use serde::Serialize;

use super::walk::Pair;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct CoreChange {
    pub(super) kind: ChangeKind,
    pub(super) area: Area,
    /// The operation, schema, error code or target.
    pub(super) subject: String,
    /// A JSON pointer into the subject, in which a list item may be named by its id. It is empty for
    /// the whole subject.
    pub(super) path: String,
    pub(super) detail: String,
    /// For an answer, the first requests that show it. `path` and `detail` are from the very first.
    pub(super) cases: Vec<String>,
    /// How many requests show it.
    pub(super) case_count: usize,
}

impl CoreChange {
    pub(super) fn new(
        kind: ChangeKind,
        area: Area,
        subject: String,
        path: String,
        detail: String,
    ) -> Self {
        Self { kind, area, subject, path, detail, cases: Vec::new(), case_count: 0 }
    }
}

/// What a change means for a caller that was written for the old Core. The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ChangeKind {
    /// It may stop working.
    Breaking,
    /// It keeps working, and gets other values.
    Behavioural,
    /// It keeps working, and there is more on offer.
    Additive,
    /// Only a reader would notice.
    Cosmetic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Area {
    Version,
    Targets,
    Launcher,
    Catalog,
    Limits,
    ErrorCodes,
    Schemas,
    Answers,
    Performance,
}

/// Adds changes that have the same area and subject to a list.
pub(super) struct ChangeLog<'a> {
    changes: &'a mut Vec<CoreChange>,
    area: Area,
    subject: &'a str,
}

impl<'a> ChangeLog<'a> {
    pub(super) fn new(changes: &'a mut Vec<CoreChange>, area: Area, subject: &'a str) -> Self {
        Self { changes, area, subject }
    }

    pub(super) fn add(&mut self, kind: ChangeKind, path: &str, detail: impl fmt::Display) {
        self.changes.push(CoreChange::new(
            kind,
            self.area,
            self.subject.to_owned(),
            path.to_owned(),
            detail.to_string(),
        ));
    }

    /// Both sides of `pair`. If it has only one, that is the change.
    pub(super) fn both_or_log<T>(&mut self, path: &str, pair: Pair<T>) -> Option<(T, T)> {
        match pair {
            Pair::Both(old, new) => return Some((old, new)),
            Pair::Removed(_) => self.add(ChangeKind::Breaking, path, "removed"),
            Pair::Added(_) => self.add(ChangeKind::Additive, path, "added"),
        }
        None
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
