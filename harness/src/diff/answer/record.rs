use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diff::{
    digest::{Digest, Said},
    walk::pointer,
};

/// The members in which Core explains itself. Stored digests depend on this list, so changing it
/// takes a new format of baseline.
const WORDING: [&str; 7] =
    ["action", "explanation", "improvement_action", "message", "reason", "summary", "title"];

/// What is kept of one answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::diff) struct Answer {
    /// The case that made the request.
    pub(in crate::diff) case: String,
    /// The operation, unless the case wrote out a command line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::diff) operation: Option<String>,
    pub(in crate::diff) ending: Ending,
    /// Every byte that Core printed but its version, so that no change at all goes unseen.
    pub(in crate::diff) bytes: Digest,
    /// A result in pieces, by JSON pointer.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(in crate::diff) parts: BTreeMap<String, Said>,
}

/// What a caller branches on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(in crate::diff) enum Ending {
    Result,
    Error {
        exit: i32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        code: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<String>,
    },
    /// Neither, because it breaks the requirement with this id.
    Breach(String),
}

impl Answer {
    /// Takes a result of the Core `version` apart, member by member.
    pub(in crate::diff) fn parts_of(mut result: Value, version: &str) -> BTreeMap<String, Said> {
        visit(&mut result, &mut |name, member| {
            if name == "core_version" && member == version {
                *member = "its own version".into();
            }
        });
        let Value::Object(members) = result else { return BTreeMap::new() };
        let parts = members.into_iter().flat_map(|(name, value)| {
            let at = pointer("", &name);
            // So that a new capability is an addition, and not a changed list.
            let entries = (name == "capabilities").then(|| by_id(&at, &value)).flatten();
            entries.unwrap_or_else(|| vec![(at, value)])
        });
        parts.map(|(at, value)| (at.clone(), without_wording(&at, value))).collect()
    }

    /// Of a result that is written for people, only the figures count as more than wording. They
    /// are its one part, under the pointer to the whole.
    pub(in crate::diff) fn figures_of(text: &str) -> (String, Said) {
        let figures = text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
        (String::new(), Said::new(&Vec::from_iter(figures).into()))
    }
}

/// Whether `text`, at a name or a pointer, is one of Core's sentences. A lone word is a label.
pub(super) fn is_wording(at: &str, text: &str) -> bool {
    at.rsplit('/').next().is_some_and(|name| WORDING.contains(&name)) && text.contains(' ')
}

fn without_wording(at: &str, value: Value) -> Said {
    let mut blank = |name: &str, member: &mut Value| {
        if member.as_str().is_some_and(|text| is_wording(name, text)) {
            *member = " ".into();
        }
    };
    Said::judged_by(value, |essence| {
        blank(at, essence);
        visit(essence, &mut blank);
    })
}

/// The entries of a list, if each has an id of its own.
fn by_id(at: &str, list: &Value) -> Option<Vec<(String, Value)>> {
    let list = list.as_array()?;
    let entries = list.iter().map(|it| Some((pointer(at, it.get("id")?.as_str()?), it.clone())));
    let entries: BTreeMap<_, _> = entries.collect::<Option<_>>()?;
    (entries.len() == list.len()).then(|| Vec::from_iter(entries))
}

/// Lets `change` see every member of every object within `value`.
fn visit(value: &mut Value, change: &mut dyn FnMut(&str, &mut Value)) {
    for item in value.as_array_mut().into_iter().flatten() {
        visit(item, change);
    }
    for (name, member) in value.as_object_mut().into_iter().flatten() {
        change(name, member);
        visit(member, change);
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Result => f.write_str("a result"),
            Self::Breach(requirement) => write!(f, "an answer that breaks {requirement}"),
            Self::Error { exit, code, at } => {
                f.write_str(code.as_deref().unwrap_or("an error"))?;
                at.iter().try_for_each(|path| write!(f, " at {path}"))?;
                write!(f, " (exit {exit})")
            }
        }
    }
}
