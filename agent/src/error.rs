use std::io;

use serde::{Serialize, Serializer, ser::SerializeStruct};

/// Why a call failed. Serialises as what the model should be shown.
///
/// No error holds a document, a payload, a result or a path.
#[derive(Debug, Serialize, thiserror::Error)]
#[serde(untagged)]
pub enum Error {
    /// The session refused: `pi.career.run_error.v1`.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Core could not be run, or itself refused: `career.pi_error.v1`.
    #[error(transparent)]
    Core(#[from] career_adapter::Error),
}

impl Error {
    /// The error as one line of JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is a string")
    }
}

/// A failure of `career_run` itself. Each message is fixed, and says what to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The request is malformed, in the way that the text says.
    #[error("{0}")]
    InvalidRequest(&'static str),
    /// The user has not been asked yet.
    #[error("Ask the user whether this conversation may hold resume data, then run consent.")]
    ConsentRequired,
    /// The user said no.
    #[error("The user declined. Do not go on unless they change their answer.")]
    ConsentDeclined,
    /// No `context` has succeeded since the last reset.
    #[error("Run context first.")]
    ContextRequired,
    /// The handle names no resume that can be used now.
    #[error("No usable original resume has this handle. Run context for the current ones.")]
    ResumeNotFound,
    /// No vacancy has been set.
    #[error("There is no vacancy. Ask the user for its text, then run vacancy.")]
    VacancyNotFound,
    /// The handle is unknown or evicted, or the item is not in its result.
    #[error("No kept result has this handle or item. Run the command that made it again.")]
    ResultNotFound,
    /// The handle is not that of a kept variant review.
    #[error("No kept variant review has this handle. Run variant-review again.")]
    ReviewNotFound,
    /// The selection names a change that the review did not retain.
    #[error("Select only ids of changes that this review retained.")]
    SelectionInvalid,
    /// Core's result does not have the shape that its operation promises.
    #[error("Core's result does not have the expected shape, so none of it was kept.")]
    ResultInvalid,
    /// The result alone passes the 64 MiB that a session keeps.
    #[error("Core's result is too large to keep.")]
    ResultCapacity,
    /// A summary, or the warnings that every reply must have, would pass 50,000 bytes.
    #[error("The reply would pass 50,000 bytes, and cannot be given in parts.")]
    DetailTooLarge,
    /// The session was reset while the call ran.
    #[error("The session was reset during this call, and nothing was kept. Run context again.")]
    SessionChanged,
    /// The request names no conversation that the MCP server knows.
    #[error(
        "Pass the session that context gave in this chat. If there is none, or it has expired, \
         run context."
    )]
    SessionNotFound,
    /// The host cannot ask the user, and has named no folder.
    #[error(
        "This host cannot ask the user to confirm a file, and has named no folder for variants. \
         Give the user the text from detail, with section document."
    )]
    SaveUnavailable,
    /// The user did not agree to the file and its place.
    #[error("The user did not confirm the file, so nothing was saved.")]
    SaveDeclined,
    /// The variant's mark would also cover another file.
    #[error("The folder has a file of this name, with this or another extension. Choose another.")]
    SaveNameTaken,
    /// The system refused.
    #[error("The variant could not be saved: {0}. Another folder may work.")]
    SaveFailed(io::ErrorKind),
    /// The host's config file cannot be used now.
    #[error("The settings cannot be read. Ask the user to run `career-agent setup` to see why.")]
    ConfigInvalid,
}

impl Refusal {
    /// The stable name that programs should match on.
    pub fn code(self) -> &'static str {
        match self {
            Self::InvalidRequest(_) => "invalid_request",
            Self::ConsentRequired => "consent_required",
            Self::ConsentDeclined => "consent_declined",
            Self::ContextRequired => "context_required",
            Self::ResumeNotFound => "resume_not_found",
            Self::VacancyNotFound => "vacancy_not_found",
            Self::ResultNotFound => "result_not_found",
            Self::ReviewNotFound => "review_not_found",
            Self::SelectionInvalid => "selection_invalid",
            Self::ResultInvalid => "managed_result_invalid",
            Self::ResultCapacity => "managed_result_capacity",
            Self::DetailTooLarge => "detail_too_large",
            Self::SessionChanged => "session_changed",
            Self::SessionNotFound => "session_not_found",
            Self::SaveUnavailable => "save_unavailable",
            Self::SaveDeclined => "save_declined",
            Self::SaveNameTaken => "save_name_taken",
            Self::SaveFailed(_) => "save_failed",
            Self::ConfigInvalid => "config_invalid",
        }
    }
}

impl Serialize for Refusal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut error = serializer.serialize_struct("Refusal", 3)?;
        error.serialize_field("schema_version", "pi.career.run_error.v1")?;
        error.serialize_field("code", self.code())?;
        error.serialize_field("message", &self.to_string())?;
        error.end()
    }
}
