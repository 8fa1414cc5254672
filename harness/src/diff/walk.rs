//! Going through two maps, or two JSON values, side by side.

use std::{collections::BTreeMap, fmt};

use serde_json::Value;

use crate::text::{count, excerpt};

/// What the two sides have under one name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pair<T> {
    Removed(T),
    Added(T),
    Both(T, T),
}

/// Every name of either side, in order.
pub(super) fn pair<K: Ord, T: Copy>(
    old: impl IntoIterator<Item = (K, T)>,
    new: impl IntoIterator<Item = (K, T)>,
) -> BTreeMap<K, Pair<T>> {
    let mut pairs: BTreeMap<_, _> =
        old.into_iter().map(|(name, old)| (name, Pair::Removed(old))).collect();
    for (name, new) in new {
        let pair = pairs.entry(name).or_insert(Pair::Added(new));
        if let Pair::Removed(old) = *pair {
            *pair = Pair::Both(old, new);
        }
    }
    pairs
}

/// The JSON pointer to the member `name` of what `at` points to.
pub(super) fn pointer(at: &str, name: &str) -> String {
    format!("{at}/{}", name.replace('~', "~0").replace('/', "~1"))
}

/// Visits each deepest place at which two values differ. Lists of unequal length differ as a
/// whole, since their items cannot be told apart.
pub(super) fn differences<'a>(
    old: &'a Value,
    new: &'a Value,
    at: &str,
    visit: &mut dyn FnMut(&str, Pair<&'a Value>),
) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) => {
            for (name, members) in pair(old, new) {
                match members {
                    Pair::Both(old, new) => differences(old, new, &pointer(at, name), visit),
                    one_sided => visit(&pointer(at, name), one_sided),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                differences(old, new, &format!("{at}/{index}"), visit);
            }
        }
        _ => visit(at, Pair::Both(old, new)),
    }
}

impl fmt::Display for Pair<&Value> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |value: &Value| match value {
            Value::Array(items) if !items.iter().all(Value::is_string) => {
                count(items.len(), "item")
            }
            _ => excerpt(&value.to_string()),
        };
        match self {
            Self::Removed(_) => f.write_str("removed"),
            Self::Added(_) => f.write_str("added"),
            Self::Both(old, new) => write!(f, "{} -> {}", shown(old), shown(new)),
        }
    }
}
