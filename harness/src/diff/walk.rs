//! Going through two maps, or two JSON values, side by side.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
};

use serde_json::Value;

use crate::text::{count, excerpt};

/// The members by which the items of a list are matched. The first that every item has is used.
const ID_MEMBERS: [(&str, IdKind); 16] = [
    ("id", IdKind::Label),
    ("check_id", IdKind::Label),
    ("metric_id", IdKind::Label),
    ("change_id", IdKind::Varying),
    ("suggestion_id", IdKind::Varying),
    ("replacement_id", IdKind::Varying),
    ("evidence_id", IdKind::Varying),
    ("input_index", IdKind::Varying),
    ("code", IdKind::Label),
    ("signal", IdKind::Label),
    ("field", IdKind::Label),
    ("item", IdKind::Varying),
    ("value", IdKind::Varying),
    ("basis_check_id", IdKind::Varying),
    ("category", IdKind::Label),
    ("section", IdKind::Label),
];

#[derive(Clone, Copy, PartialEq)]
enum IdKind {
    /// One of Core's fixed names, which stands in a path in place of the item's index.
    Label,
    /// A number or a text that depends on the request.
    Varying,
}

/// What the two sides have under one name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pair<T> {
    Removed(T),
    Added(T),
    Both(T, T),
}

/// How two JSON values differ at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Difference<'a> {
    Changed(&'a Value, &'a Value),
    MemberRemoved,
    MemberAdded,
    /// A list has lost the item with this id. There is none if the path ends in the id.
    ItemRemoved(Option<&'a Value>),
    ItemAdded(Option<&'a Value>),
    Reordered,
}

type Visit<'v, 'a> = &'v mut dyn FnMut(&str, Difference<'a>);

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

/// Visits each deepest place at which two values differ.
pub(super) fn differences<'a>(old: &'a Value, new: &'a Value, at: &str, visit: Visit<'_, 'a>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) => {
            for (name, members) in pair(old, new) {
                let at = pointer(at, name);
                match members {
                    Pair::Both(old, new) => differences(old, new, &at, visit),
                    Pair::Removed(_) => visit(&at, Difference::MemberRemoved),
                    Pair::Added(_) => visit(&at, Difference::MemberAdded),
                }
            }
        }
        (Value::Array(was), Value::Array(is)) => {
            let texts = |items: &[Value]| {
                let mut texts = Vec::from_iter(items.iter().map(Value::to_string));
                texts.sort_unstable();
                texts
            };
            if let Some(lists) = ListsById::of(was, is) {
                lists.differences(at, visit);
            } else if was.len() != is.len() {
                visit(at, Difference::Changed(old, new));
            } else if texts(was) == texts(is) {
                visit(at, Difference::Reordered);
            } else {
                for (index, (old, new)) in was.iter().zip(is).enumerate() {
                    differences(old, new, &format!("{at}/{index}"), visit);
                }
            }
        }
        _ => visit(at, Difference::Changed(old, new)),
    }
}

/// Two lists in which each item has an id of its own. A text or a number is its own id.
struct ListsById<'a> {
    old: Vec<(&'a Value, &'a Value)>,
    new: Vec<(&'a Value, &'a Value)>,
    kind: IdKind,
}

impl<'a> ListsById<'a> {
    fn of(old: &'a [Value], new: &'a [Value]) -> Option<Self> {
        let is_shared = |name: &str| old.iter().chain(new).all(|item| item.get(name).is_some());
        let member = ID_MEMBERS.into_iter().find(|(name, _)| is_shared(name));
        let with_ids = |items: &'a [Value]| {
            let ids = items.iter().map(|item| member.map_or(item, |(name, _)| &item[name]));
            let plain = ids.clone().filter(|id| id.is_string() || id.is_number());
            let are_distinct = HashMap::<_, _>::from_iter(plain.zip(items)).len() == items.len();
            are_distinct.then(|| ids.zip(items).collect())
        };
        let kind = member.map_or(IdKind::Varying, |(_, kind)| kind);
        Some(Self { old: with_ids(old)?, new: with_ids(new)?, kind })
    }

    fn differences(&self, at: &str, visit: Visit<'_, 'a>) {
        let [was, is] = [&self.old, &self.new].map(|it| HashMap::<_, _>::from_iter(it.clone()));
        let labelled = |id: &Value| {
            id.as_str().filter(|_| self.kind == IdKind::Label).map(|label| pointer(at, label))
        };
        let mut one_sided =
            |id, difference: fn(Option<&'a Value>) -> Difference<'a>| match labelled(id) {
                Some(path) => visit(&path, difference(None)),
                None => visit(at, difference(Some(id))),
            };
        let (old_order, lost): (Vec<_>, Vec<_>) =
            self.old.iter().map(|it| it.0).partition(|id| is.contains_key(id));
        let (new_order, gained): (Vec<_>, Vec<_>) =
            self.new.iter().map(|it| it.0).partition(|id| was.contains_key(id));
        lost.into_iter().for_each(|id| one_sided(id, Difference::ItemRemoved));
        gained.into_iter().for_each(|id| one_sided(id, Difference::ItemAdded));
        if old_order != new_order {
            visit(at, Difference::Reordered);
        }
        for (index, (id, new)) in self.new.iter().enumerate() {
            if let Some(old) = was.get(id) {
                differences(old, new, &labelled(id).unwrap_or(format!("{at}/{index}")), visit);
            }
        }
    }
}

impl Difference<'_> {
    /// A few words on it. A text is quoted only if `may_show` allows that.
    pub(super) fn describe(self, may_show: &dyn Fn(&str) -> bool) -> String {
        let show = |value: &Value| match value {
            Value::Array(items) => count(items.len(), "item"),
            Value::Object(_) => "an object".to_owned(),
            Value::String(text) if !may_show(text) => "(hidden text)".to_owned(),
            _ => excerpt(&value.to_string()),
        };
        match self {
            Self::Changed(old, new) => format!("{} -> {}", show(old), show(new)),
            Self::MemberRemoved | Self::ItemRemoved(None) => "removed".to_owned(),
            Self::MemberAdded | Self::ItemAdded(None) => "added".to_owned(),
            Self::ItemRemoved(Some(id)) => format!("loses {}", show(id)),
            Self::ItemAdded(Some(id)) => format!("gains {}", show(id)),
            Self::Reordered => "reordered".to_owned(),
        }
    }
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(&|_| true))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn told(old: Value, new: Value) -> Vec<String> {
        let mut lines = Vec::new();
        differences(&old, &new, "", &mut |path, it| lines.push(format!("{path}: {it}")));
        lines
    }

    #[test]
    fn items_are_matched_by_id_wherever_they_stand() {
        let [a, b, c] = ["a", "b", "c"].map(|code| json!({ "code": code, "n": 1 }));
        assert_eq!(told(json!([a, b, c]), json!([b, c])), ["/a: removed"]);
        assert_eq!(
            told(json!([a, b]), json!([{ "code": "b", "n": 2 }, a])),
            [": reordered", "/b/n: 1 -> 2"]
        );
    }

    #[test]
    fn an_id_from_the_request_stays_out_of_the_path() {
        let (old, new) = (json!([{ "item": "Go" }]), json!([{ "item": "SQL" }]));
        assert_eq!(told(old, new), [": loses \"Go\"", ": gains \"SQL\""]);
        assert_eq!(told(json!(["x", "y"]), json!(["y", "x"])), [": reordered"]);
    }

    #[test]
    fn items_without_distinct_ids_are_matched_by_place() {
        assert_eq!(told(json!([1, 1, 2]), json!([1, 1, 3])), ["/2: 2 -> 3"]);
        assert_eq!(told(json!([1, 1, 2]), json!([2, 1, 1])), [": reordered"]);
        assert_eq!(told(json!([{}, {}]), json!([{}])), [": 2 items -> 1 item"]);
    }
}
