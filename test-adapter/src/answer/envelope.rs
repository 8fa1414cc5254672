//! [`Envelope`] is an error of Core's that is safe to pass on.

use serde::{Deserialize, Serialize};

use crate::bug::Bug;
use crate::json;
use crate::release::Release;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Envelope {
    schema_version: String,
    code: String,
    message: String,
    // Naming the function makes the member required, although it may be null.
    #[serde(deserialize_with = "Option::deserialize", skip_serializing_if = "is_omitted")]
    field_path: Option<String>,
}

impl Envelope {
    pub(super) fn parse(stderr: &str, release: &Release) -> Option<Self> {
        // serde refuses a duplicate member, but would take an array for the struct.
        let envelope: Self = serde_json::from_str(stderr).ok()?;
        let is_valid = json::is_object(stderr)
            && envelope.schema_version == "career.error.v1"
            && release.error_codes.contains(&envelope.code)
            && is_message(&envelope.message)
            && envelope.field_path.as_deref().is_none_or(is_field_path);
        is_valid.then_some(envelope)
    }
}

fn is_omitted(field_path: &Option<String>) -> bool {
    Bug::NullFieldPathOmitted.is_on() && field_path.is_none()
}

fn is_message(text: &str) -> bool {
    (1..=500).contains(&text.len()) && text.chars().all(|c| matches!(c, ' '..='~'))
}

fn is_field_path(text: &str) -> bool {
    if Bug::FieldPathInAnyScript.is_on() {
        return text.len() <= 100
            && text.chars().all(|c| c.is_alphanumeric() || "_.[]-".contains(c));
    }
    text.len() <= 100 && text.chars().all(|c| c.is_ascii_alphanumeric() || "_.[]-".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_envelope_has_each_of_its_four_members_once() {
        let is_valid = |rest: &str| {
            let start =
                r#"{"schema_version":"career.error.v1","code":"invalid_json","message":"m""#;
            Envelope::parse(&format!("{start}{rest}}}"), &Release::example()).is_some()
        };
        assert!(is_valid(r#","field_path":null"#));
        assert!(!is_valid(""));
        assert!(!is_valid(r#","field_path":null,"field_path":null"#));
        assert!(!is_valid(r#","field_path":null,"hint":null"#));
    }
}
