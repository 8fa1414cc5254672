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
pub(super) struct Likeness(u64);

impl Likeness {
    fn of(kind: &str, value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (kind, value).hash(&mut hasher);
        Self(hasher.finish())
    }

    /// That of an array of `items`.
    pub(super) fn of_array(items: impl IntoIterator<Item = Self>) -> Self {
        items.into_iter().fold(Self::of("array", ()), Self::followed_by)
    }

    fn followed_by(self, item: Self) -> Self {
        Self::of("item", (self, item))
    }
}

impl<'a> Deserialize<'a> for Likeness {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'a> Visitor<'a> for AnyValue {
    type Value = Likeness;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Likeness, E> {
        Ok(Likeness::of("null", ()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Likeness, E> {
        Ok(Likeness::of("boolean", value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Likeness, E> {
        Ok(Likeness::of("number", (value as f64).to_bits()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Likeness, E> {
        Ok(Likeness::of("number", (value as f64).to_bits()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Likeness, E> {
        Ok(Likeness::of("number", value.to_bits()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Likeness, E> {
        Ok(Likeness::of("string", value))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Likeness, A::Error> {
        let mut likeness = Likeness::of_array([]);
        while let Some(item) = items.next_element()? {
            likeness = likeness.followed_by(item);
        }
        Ok(likeness)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Likeness, A::Error> {
        let mut sum = 0_u64;
        while let Some(member) = members.next_entry::<Likeness, Likeness>()? {
            sum = sum.wrapping_add(Likeness::of("member", member).0);
        }
        Ok(Likeness::of("object", sum))
    }
}
