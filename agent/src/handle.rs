use std::{collections::HashMap, fmt};

use serde::Serialize;
use uuid::Uuid;

const RESUME_DIGITS: usize = 16;
const LONG_DIGITS: usize = 24;

/// A short name that a model uses in place of a document: a kind, a colon and hex digits.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Handle(String);

/// What a [`Handle`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Resume,
    Result,
    Review,
    Variant,
    Session,
}

impl Kind {
    const ALL: [Self; 5] = [Self::Resume, Self::Result, Self::Review, Self::Variant, Self::Session];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Resume => "resume",
            Self::Result => "result",
            Self::Review => "review",
            Self::Variant => "variant",
            Self::Session => "session",
        }
    }
}

impl Handle {
    /// What a model calls the vacancy. Only `read` takes it.
    pub(crate) const VACANCY: &str = "vacancy:current";

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (kind, digits) = text.split_once(':')?;
        let is_valid = Kind::ALL.map(Kind::name).contains(&kind)
            && (8..=64).contains(&digits.len())
            && digits.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f' | b'-'));
        is_valid.then(|| Self(text.to_owned()))
    }

    /// With 90 random bits and a few dozen live handles, a collision needs no handling.
    pub(crate) fn random(kind: Kind) -> Self {
        Self::new(kind, &Uuid::new_v4().simple().to_string()[..LONG_DIGITS])
    }

    /// Makes a handle for each of these resume ids. It is short unless two would then be equal.
    pub(crate) fn of_resumes(ids: &[String]) -> impl Iterator<Item = Self> {
        let mut uses = HashMap::<_, usize>::new();
        for id in ids {
            *uses.entry(&id[..RESUME_DIGITS]).or_default() += 1;
        }
        ids.iter().map(move |id| match uses[&id[..RESUME_DIGITS]] {
            1 => Self::of_resume(id),
            _ => Self::new(Kind::Resume, &id[..LONG_DIGITS]),
        })
    }

    pub(crate) fn of_resume(id: &str) -> Self {
        Self::new(Kind::Resume, &id[..RESUME_DIGITS])
    }

    fn new(kind: Kind, digits: &str) -> Self {
        Self(format!("{}:{digits}", kind.name()))
    }

    /// The handle as an agent writes it.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_resumes_that_would_collide_get_long_handles() {
        let ids = ["a".repeat(64), format!("{:b<64}", "a".repeat(16)), "c".repeat(64)];
        let handles: Vec<_> = Handle::of_resumes(&ids).map(|handle| handle.0).collect();
        let expected = [
            "resume:aaaaaaaaaaaaaaaaaaaaaaaa",
            "resume:aaaaaaaaaaaaaaaabbbbbbbb",
            "resume:cccccccccccccccc",
        ];
        assert_eq!(handles, expected);
    }

    #[test]
    fn a_handle_is_a_known_kind_and_lowercase_hex() {
        let made = Handle::random(Kind::Review);
        assert_eq!(Handle::parse(made.as_str()), Some(made));
        for bad in ["vacancy:current", "result:1234567", "result:ABCDEF12", "job:12345678", ""] {
            assert_eq!(Handle::parse(bad), None, "{bad}");
        }
    }
}
