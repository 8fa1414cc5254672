use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    from_object,
    payload::{Changes, ConsentAnswer, DetailRequest, Replacements, Selection, Suggestions},
};
use crate::{
    Handle,
    Refusal::{self, InvalidRequest},
};

// The handle and payload stay unread until consent and context have been checked.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Arguments {
    pub(crate) command: Command,
    /// Exactly as an earlier reply gave it. Every command but context and consent takes one.
    #[schemars(regex(pattern = Handle::PATTERN))]
    handle: Option<String>,
    /// A JSON value, not JSON inside a string. context, analyze and match take none.
    #[serde(default)]
    #[schemars(schema_with = "any_payload", skip_serializing_if = "Option::is_none")]
    payload: Option<Value>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Command {
    Context,
    Consent,
    Analyze,
    Match,
    SuggestionReview,
    ReplacementReview,
    VariantReview,
    Materialize,
    Detail,
}

impl Arguments {
    pub(crate) fn parse(arguments: Value) -> Result<Self, Refusal> {
        let arguments: Self = from_object(arguments).ok_or(InvalidRequest(
            "Pass an object with one of the nine commands, and at most a handle and a payload.",
        ))?;
        match arguments {
            Self { command: Command::Context | Command::Consent, handle: Some(_), .. } => {
                Err(InvalidRequest("This command takes no handle."))
            }
            Self {
                command: command @ (Command::Context | Command::Analyze | Command::Match),
                payload: Some(_),
                ..
            } => Err(command.bad_payload()),
            arguments => Ok(arguments),
        }
    }

    pub(crate) fn handle(&self) -> Result<Handle, Refusal> {
        let handle = self.handle.as_deref().and_then(Handle::parse);
        handle.ok_or(InvalidRequest("This command takes a handle, as an earlier reply gave it."))
    }

    pub(crate) fn answer(self) -> Result<ConsentAnswer, Refusal> {
        let word = self.payload.filter(Value::is_string);
        word.and_then(|word| serde_json::from_value(word).ok()).ok_or(self.command.bad_payload())
    }

    pub(crate) fn payload<T: DeserializeOwned>(self) -> Result<T, Refusal> {
        self.payload.and_then(from_object).ok_or(self.command.bad_payload())
    }
}

impl Command {
    /// Says what was wanted, since the parser's own error would quote what was sent.
    pub(crate) fn bad_payload(self) -> Refusal {
        InvalidRequest(match self {
            Self::Context | Self::Analyze | Self::Match => "This command takes no payload.",
            Self::Consent => "The payload must be the string approve or decline.",
            Self::SuggestionReview => {
                "The payload must be an object with only suggestions: a list of objects with \
                 exactly basis_check_id, start_line, end_line, source_target, source_evidence (a \
                 list) and suggestion."
            }
            Self::ReplacementReview => {
                "The payload must be an object with only replacements: a list of objects with \
                 exactly basis_check_id, start_line, end_line, source_target, source_evidence (a \
                 list) and proposed_replacement."
            }
            Self::VariantReview => {
                "The payload must be an object with only changes: a list of objects with exactly \
                 section (one of the schema's), start_line, end_line, original_text, \
                 proposed_text, and the lists resume_evidence and vacancy_evidence."
            }
            Self::Materialize => {
                "The payload must be an object with only selected_change_ids: a list of ids."
            }
            Self::Detail => {
                "The payload must be an object with a section: summary, warnings, checks, \
                 evidence, changes, document or raw. Only changes takes an item, such as \
                 change-0001."
            }
        })
    }
}

fn any_payload(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({"anyOf": [
        generator.subschema_for::<ConsentAnswer>(),
        generator.subschema_for::<Suggestions>(),
        generator.subschema_for::<Replacements>(),
        generator.subschema_for::<Changes>(),
        generator.subschema_for::<Selection>(),
        generator.subschema_for::<DetailRequest>(),
    ]})
}
