//! The two ways in which the contract reads JSON: by grammar alone, and with no duplicate key.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// Whether `text` is one object by the grammar, at any depth and with any keys, numbers or escapes.
pub(crate) fn is_object(text: &str) -> bool {
    RawValue::from_string(text.to_owned()).is_ok_and(|value| value.get().starts_with('{'))
}

/// Parses `text`, unless an object in it has a key twice.
pub(crate) fn parse_with_unique_keys(text: &str) -> Option<Value> {
    serde_json::from_str::<UniqueKeys>(text).ok()?;
    text.parse().ok()
}

/// Any value in which no object has a key twice.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self, A::Error> {
        let mut keys = BTreeSet::new();
        while let Some((key, Self)) = members.next_entry::<String, Self>()? {
            if !keys.insert(key) {
                return Err(A::Error::custom("a key appears twice"));
            }
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_is_judged_by_grammar_alone() {
        assert!(is_object(r#" {"a":1e999,"a":"\ud800"} "#));
        for text in ["", "[]", "{}{}", "\u{feff}{}", r#"{"a":NaN}"#] {
            assert!(!is_object(text), "{text}");
        }
    }

    #[test]
    fn keys_are_compared_once_decoded_and_at_any_depth() {
        assert!(parse_with_unique_keys(r#"[{"a":1},{"a":{"a":null}}]"#).is_some());
        assert!(parse_with_unique_keys(r#"[{"a":1,"\u0061":1}]"#).is_none());
    }
}
