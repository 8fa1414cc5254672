//! The arguments that a model passes to each tool, and their checks.

pub(crate) mod payload;
pub(crate) mod raw;
mod run;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use run::{Arguments, Command};

/// Reads a struct from a JSON object. Serde alone would also take an array for it.
fn from_object<T: DeserializeOwned>(value: Value) -> Option<T> {
    value.is_object().then(|| serde_json::from_value(value).ok())?
}
