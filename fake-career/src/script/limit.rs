//! Upper limits on the numbers in a script or a case.
//!
//! A mistyped number should be an error at its line, and not exhaust memory or overflow a clock.

use serde::{Deserialize, Deserializer, de::Error};

/// The most bytes that one value may stand for.
pub const MAX_BYTES: usize = 1 << 28;

/// The longest time that may be given, which is a day.
pub const MAX_MILLISECONDS: u64 = 86_400_000;

/// Reads a number of at most [`MAX_BYTES`]. `T` may be an `Option`.
pub fn byte_count<'de, D: Deserializer<'de>, T: From<usize>>(from: D) -> Result<T, D::Error> {
    at_most(usize::deserialize(from)?, MAX_BYTES, "bytes").map(T::from)
}

/// Reads a number of at most [`MAX_MILLISECONDS`]. `T` may be an `Option`.
pub fn milliseconds<'de, D: Deserializer<'de>, T: From<u64>>(from: D) -> Result<T, D::Error> {
    at_most(u64::deserialize(from)?, MAX_MILLISECONDS, "milliseconds").map(T::from)
}

pub(super) fn at_most<T, E>(number: T, limit: T, unit: &str) -> Result<T, E>
where
    T: PartialOrd + std::fmt::Display,
    E: Error,
{
    if number <= limit {
        return Ok(number);
    }
    Err(E::custom(format!("{number} {unit} is too many: the limit is {limit}")))
}
