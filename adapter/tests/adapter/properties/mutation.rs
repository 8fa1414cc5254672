use std::cell::Cell;

use fake_career::Edit;
use proptest::{
    prelude::*,
    sample::{Index, select},
};
use serde_json::{Value, json};

use super::{for_all, patches};
use crate::oracle::{self, Format, patched, places};

/// A change that leaves the text JSON.
#[derive(Clone, Debug)]
enum Mutation {
    Remove,
    Set(Value),
    /// Takes the value of another place.
    Copy(Index),
    Add(Value),
    Wrap,
    /// An array backwards, or an object as the list of its values.
    Reorder,
    /// Gives an object its first key twice.
    RepeatKey,
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let lengths = [0, 100, 101, 500, 501].map(|length| json!("a".repeat(length)));
    let others = json!([null, true, 0, 262144.0, [], {}, "\n", "\u{7f}", "é", "a b", "#", "#in"]);
    let value = || select([&lengths[..], others.as_array().unwrap()].concat());
    prop_oneof![
        1 => Just(Mutation::Remove),
        4 => value().prop_map(Mutation::Set),
        1 => any::<Index>().prop_map(Mutation::Copy),
        1 => value().prop_map(Mutation::Add),
        1 => Just(Mutation::Wrap),
        1 => Just(Mutation::Reorder),
        1 => Just(Mutation::RepeatKey),
    ]
}

fn mutated(sample: &Value, place: Index, mutation: Mutation) -> String {
    let places = places(sample);
    let (pointer, old) = place.get(&places);
    let mut document = sample.clone();
    let new = match (mutation, old) {
        (Mutation::Remove, _) => {
            Edit::remove(&mut document, pointer);
            return document.to_string();
        }
        (Mutation::Set(value), _) => value,
        (Mutation::Copy(other), _) => other.get(&places).1.clone(),
        (Mutation::Add(value), Value::Array(items)) => json!([&items[..], &[value]].concat()),
        (Mutation::Add(value), Value::Object(members)) => {
            members.clone().into_iter().chain([("extra".to_owned(), value)]).collect()
        }
        (Mutation::Reorder, Value::Array(items)) => items.iter().rev().cloned().collect(),
        (Mutation::Reorder, Value::Object(members)) => members.values().cloned().collect(),
        (Mutation::RepeatKey, Value::Object(members)) => {
            let first = members.iter().take(1).map(|(key, value)| format!("{{{key:?}:{value},"));
            let twice = old.to_string().replacen('{', &first.collect::<String>(), 1);
            return sample.to_string().replacen(&old.to_string(), &twice, 1);
        }
        (_, Value::String(text)) => json!({ text: null }),
        _ => json!([old]),
    };
    *document.pointer_mut(pointer).unwrap() = new;
    document.to_string()
}

fn compare(format: &Format) {
    let sample = (format.sample)();
    assert!((format.judge)(sample.as_bytes()));
    let refused = Cell::new(0);
    let judge = |bytes: &[u8]| refused.set(refused.get() + u32::from(!(format.judge)(bytes)));

    for_all(300, patches(), |patches| judge(&patched(&sample, &patches)));
    if let Ok(sample) = serde_json::from_str(&sample) {
        for_all(500, (any::<Index>(), mutation()), |(place, mutation)| {
            judge(mutated(&sample, place, mutation).as_bytes());
        });
    }
    assert!(refused.get() > 30, "the damage is too slight to test anything");
}

#[test_support::test]
async fn no_envelope_is_misjudged() {
    compare(&oracle::ENVELOPE);
}

#[test_support::test]
async fn no_catalog_is_misjudged() {
    compare(&oracle::CATALOG);
}

#[test_support::test]
async fn no_bundle_is_misjudged() {
    compare(&oracle::BUNDLE);
}

#[test_support::test]
async fn no_manifest_is_misjudged() {
    compare(&oracle::MANIFEST);
}

#[cfg(unix)]
#[test_support::test]
async fn no_npm_output_is_misjudged() {
    compare(&oracle::NPM_OUTPUT);
}
