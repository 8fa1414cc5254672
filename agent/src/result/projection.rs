use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::Refusal;

/// The members of one kind of result that are worth a model's context.
pub(crate) trait Projection: DeserializeOwned {
    const SCHEMA: &str;
    const AUTHORITY: Option<Authority>;
}

/// The label on whatever a model helped to write.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Authority {
    AssistedNonAuthoritative,
}

/// Reads part of a result. The parser's own error is dropped, because it may quote the result.
pub(crate) fn parse_result_part<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Refusal> {
    serde_json::from_str(json).map_err(|_| Refusal::ResultInvalid)
}
