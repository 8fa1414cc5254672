use std::fmt;

use serde::{Deserialize, Serialize};

use super::json;
use crate::Release;

const MAX_MESSAGE_BYTES: usize = 500;
const MAX_FIELD_PATH_BYTES: usize = 100;

/// Core's own error: a `career.error.v1` that has passed every rule.
///
/// `Debug` leaves out the message, which is the only free text in it.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Envelope(Members);

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Members {
    schema_version: Schema,
    code: String,
    message: String,
    field_path: Option<String>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
enum Schema {
    #[serde(rename = "career.error.v1")]
    V1,
}

impl Envelope {
    /// The envelope that `stderr` holds, if it holds exactly one that `release` could have written.
    pub fn parse(stderr: &str, release: &Release) -> Option<Self> {
        let members: Members = json::parse_exact(stderr)?;
        let valid = release.error_codes.contains(&members.code)
            && is_message(&members.message)
            && members.field_path.as_deref().is_none_or(is_field_path);
        valid.then_some(Self(members))
    }

    /// One of the release's error codes, such as `source_text_empty`.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// Core's wording: short, printable ASCII.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The member of the document that Core objects to.
    pub fn field_path(&self) -> Option<&str> {
        self.0.field_path.as_deref()
    }
}

fn is_message(message: &str) -> bool {
    (1..=MAX_MESSAGE_BYTES).contains(&message.len())
        && message.bytes().all(|b| matches!(b, b' '..=b'~'))
}

fn is_field_path(path: &str) -> bool {
    path.len() <= MAX_FIELD_PATH_BYTES
        && path.bytes().all(|b| b.is_ascii_alphanumeric() || b"_.[]-".contains(&b))
}

impl fmt::Debug for Envelope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Envelope").field("code", &self.code()).finish_non_exhaustive()
    }
}
