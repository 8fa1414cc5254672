use std::fmt;

use serde::Serialize;

use super::walk::Pair;

/// One way in which the new Core differs from the old.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Change {
    pub(super) kind: Kind,
    pub(super) area: Area,
    /// The operation, schema, error code or target.
    pub(super) subject: String,
    /// A JSON pointer into the subject. Empty for the whole of it.
    pub(super) path: String,
    pub(super) detail: String,
    /// For an answer, the cases that show it. `path` and `detail` are from the first.
    pub(super) cases: Vec<String>,
}

/// What a change means for a caller that was written for the old Core. The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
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
}

/// Where the changes to one subject are collected.
pub(super) struct Log<'a> {
    changes: &'a mut Vec<Change>,
    area: Area,
    subject: &'a str,
}

impl<'a> Log<'a> {
    pub(super) fn new(changes: &'a mut Vec<Change>, area: Area, subject: &'a str) -> Self {
        Self { changes, area, subject }
    }

    pub(super) fn add(&mut self, kind: Kind, path: &str, detail: impl fmt::Display) {
        self.changes.push(Change {
            kind,
            area: self.area,
            subject: self.subject.to_owned(),
            path: path.to_owned(),
            detail: detail.to_string(),
            cases: Vec::new(),
        });
    }

    /// Both sides of `pair`. If it has only one, that is the change.
    pub(super) fn both<T>(&mut self, path: &str, pair: Pair<T>) -> Option<(T, T)> {
        match pair {
            Pair::Both(old, new) => return Some((old, new)),
            Pair::Removed(_) => self.add(Kind::Breaking, path, "removed"),
            Pair::Added(_) => self.add(Kind::Additive, path, "added"),
        }
        None
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
