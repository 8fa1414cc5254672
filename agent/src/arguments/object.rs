use serde::de::DeserializeOwned;
use serde_json::Value;

/// Reads a struct from a JSON object. Serde alone would also take an array for it.
pub(super) fn from_object<T: DeserializeOwned>(value: Value) -> Option<T> {
    value.is_object().then(|| serde_json::from_value(value).ok())?
}
