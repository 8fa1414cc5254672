use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{object::from_object, payload::ConsentAnswer};
use crate::{
    Handle,
    Refusal::{self, InvalidRequest},
};

// The handle and payload stay unread until consent and context have been checked. The schema says
// nothing of their content, because a host that checks it gives worse errors than ours.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Arguments {
    pub(crate) command: Command,
    handle: Option<String>,
    /// JSON, as the command says.
    payload: Option<Value>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Command {
    Context,
    Consent,
    Vacancy,
    Read,
    Analyze,
    Match,
    SuggestionReview,
    ReplacementReview,
    VariantReview,
    Materialize,
    Save,
    Detail,
}

impl Arguments {
    pub(crate) fn parse(arguments: Value) -> Result<Self, Refusal> {
        let arguments: Self = from_object(arguments).ok_or(InvalidRequest(
            "Pass an object with one of the schema's commands, and only the schema's members.",
        ))?;
        match arguments {
            Self {
                command: Command::Context | Command::Consent | Command::Vacancy,
                handle: Some(_),
                ..
            } => Err(InvalidRequest("This command takes no handle.")),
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

    pub(crate) fn names_vacancy(&self) -> bool {
        self.handle.as_deref() == Some(Handle::VACANCY)
    }

    pub(crate) fn answer(self) -> Result<ConsentAnswer, Refusal> {
        let word = self.payload.filter(Value::is_string);
        word.and_then(|word| serde_json::from_value(word).ok()).ok_or(self.command.bad_payload())
    }

    pub(crate) fn payload<T: DeserializeOwned>(self) -> Result<T, Refusal> {
        let payload = self.payload.and_then(|payload| match payload {
            // Some hosts send every member as a string unless the schema gives it a type.
            Value::String(json) => serde_json::from_str(&json).ok(),
            payload => Some(payload),
        });
        payload.and_then(from_object).ok_or(self.command.bad_payload())
    }

    pub(crate) fn optional_payload<T: DeserializeOwned + Default>(self) -> Result<T, Refusal> {
        if self.payload.is_some() { self.payload() } else { Ok(T::default()) }
    }
}

impl Command {
    /// Says what was wanted, since the parser's own error would quote what was sent.
    pub(crate) fn bad_payload(self) -> Refusal {
        InvalidRequest(match self {
            Self::Context | Self::Analyze | Self::Match => "This command takes no payload.",
            Self::Consent => "The payload must be the string approve or decline.",
            Self::Vacancy => {
                "The payload must be an object with only text: the vacancy's own words, at most \
                 50,000 characters. A path or an address is never opened."
            }
            Self::Read => "The payload, if any, must be an object with only part: a number.",
            Self::Save => "The payload, if any, must be an object with only name: a file name.",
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
                 section (contact, summary, experience, education, skills, projects, \
                 certifications or other), start_line, end_line, original_text (those whole \
                 lines), proposed_text, and the lists of quotes resume_evidence and \
                 vacancy_evidence."
            }
            Self::Materialize => {
                "The payload must be an object with only selected_change_ids: a list of ids."
            }
            Self::Detail => {
                "The payload must be an object with a section: summary, warnings, checks, \
                 evidence, changes, document or raw. Only changes takes an item, such as \
                 change-0001. A long section also takes a part number."
            }
        })
    }
}
