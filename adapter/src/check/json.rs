use std::fmt;

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, DeserializeOwned, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};

/// Whether `text` is one JSON object, by grammar alone: any depth, repeated keys, huge numbers and
/// escaped lone surrogates pass. Nothing is built.
pub(crate) fn is_object(text: &str) -> bool {
    text.trim_ascii_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// Parses JSON in which no object repeats a key. Readers disagree on which repeat wins, so what we
/// checked might not be what the next reader sees.
pub(super) fn parse_without_repeated_keys(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().map(|Unambiguous(value)| value)
}

/// Parses a `T` that is written exactly as `T` writes itself. By itself serde would also take an
/// array for a struct, and a missing member for a null one.
pub(super) fn parse_exact<T: Serialize + DeserializeOwned>(text: &str) -> Option<T> {
    let written = parse_without_repeated_keys(text)?;
    let parsed = T::deserialize(&written).ok()?;
    (serde_json::to_value(&parsed).ok()? == written).then_some(parsed)
}

struct Unambiguous(Value);

impl<'de> Deserialize<'de> for Unambiguous {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UnambiguousVisitor).map(Self)
    }
}

struct UnambiguousVisitor;

macro_rules! visit_scalars {
    ($($method:ident($scalar:ty),)*) => {$(
        fn $method<E>(self, scalar: $scalar) -> Result<Value, E> {
            Ok(scalar.into())
        }
    )*};
}

impl<'de> Visitor<'de> for UnambiguousVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON with no repeated key")
    }

    visit_scalars! {
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str),
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(Unambiguous(item)) = seq.next_element()? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut members = Map::new();
        while let Some((key, Unambiguous(value))) = map.next_entry()? {
            if members.insert(key, value).is_some() {
                return Err(de::Error::custom("repeated key"));
            }
        }
        Ok(members.into())
    }
}
