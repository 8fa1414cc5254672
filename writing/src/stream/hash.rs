use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};

/// A hash of a JSON value that ignores spelling and the order of members, so that a message can be
/// compared with its repeats without being kept. It finds mistakes, not forgeries: Pi is trusted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct JsonHash(u64);

impl JsonHash {
    fn of(kind: &str, value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (kind, value).hash(&mut hasher);
        Self(hasher.finish())
    }

    pub(super) fn of_empty_array() -> Self {
        Self::of("array", ())
    }

    /// The hash of this array with `item` added at its end.
    pub(super) fn followed_by(self, item: Self) -> Self {
        Self::of("item", (self, item))
    }
}

impl<'a> Deserialize<'a> for JsonHash {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'a> Visitor<'a> for AnyValue {
    type Value = JsonHash;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<JsonHash, E> {
        Ok(JsonHash::of("null", ()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<JsonHash, E> {
        Ok(JsonHash::of("boolean", value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<JsonHash, E> {
        Ok(JsonHash::of("number", (value as f64).to_bits()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<JsonHash, E> {
        Ok(JsonHash::of("number", (value as f64).to_bits()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<JsonHash, E> {
        Ok(JsonHash::of("number", value.to_bits()))
    }

    fn visit_str<E>(self, value: &str) -> Result<JsonHash, E> {
        Ok(JsonHash::of("string", value))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<JsonHash, A::Error> {
        let mut hash = JsonHash::of_empty_array();
        while let Some(item) = items.next_element()? {
            hash = hash.followed_by(item);
        }
        Ok(hash)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<JsonHash, A::Error> {
        let mut sum = 0_u64;
        while let Some(member) = members.next_entry::<JsonHash, JsonHash>()? {
            sum = sum.wrapping_add(JsonHash::of("member", member).0);
        }
        Ok(JsonHash::of("object", sum))
    }
}
