//! Going through two maps, or two JSON texts, side by side.

use std::{collections::BTreeMap, fmt};

use serde::Deserialize;
use serde_json::value::RawValue;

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

/// Visits each deepest place at which two JSON texts differ. Lists of unequal length differ as a
/// whole, since their items cannot be told apart.
///
/// It opens one level at a time, since a whole parsed result takes twenty times its own size.
pub(super) fn differences(old: &str, new: &str, at: &str, visit: &mut dyn FnMut(&str, Pair<&str>)) {
    if old == new {
        return;
    }
    if let Some((old, new)) = both::<BTreeMap<String, &RawValue>>(old, new) {
        let [old, new] = [&old, &new].map(|it| it.iter().map(|(name, json)| (name, json.get())));
        for (name, members) in pair(old, new) {
            match members {
                Pair::Both(old, new) => differences(old, new, &pointer(at, name), visit),
                one_sided => visit(&pointer(at, name), one_sided),
            }
        }
    } else if let Some((old, new)) = both::<Vec<&RawValue>>(old, new)
        && old.len() == new.len()
    {
        for (index, (old, new)) in old.iter().zip(new).enumerate() {
            differences(old.get(), new.get(), &format!("{at}/{index}"), visit);
        }
    } else {
        visit(at, Pair::Both(old, new));
    }
}

fn both<'a, T: Deserialize<'a>>(old: &'a str, new: &'a str) -> Option<(T, T)> {
    Some((serde_json::from_str(old).ok()?, serde_json::from_str(new).ok()?))
}

impl fmt::Display for Pair<&str> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |json: &str| match serde_json::from_str::<Vec<&RawValue>>(json) {
            Ok(items) if !items.iter().all(|it| it.get().starts_with('"')) => {
                count(items.len(), "item")
            }
            _ => excerpt(json),
        };
        match self {
            Self::Removed(_) => f.write_str("removed"),
            Self::Added(_) => f.write_str("added"),
            Self::Both(old, new) => write!(f, "{} -> {}", shown(old), shown(new)),
        }
    }
}
