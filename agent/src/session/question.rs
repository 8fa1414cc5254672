use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::variant::{Destination, Variant};

/// How far [`Session::call_or_ask`](crate::Session::call_or_ask) got.
#[must_use]
pub enum Step {
    /// The call is done, and this is its JSON text for the model.
    Reply(String),
    /// The call goes on once the user has answered.
    Ask(Question),
}

/// Something that only the user may decide. It lapses when its session is reset.
pub struct Question {
    pub(super) subject: Subject,
    pub(super) reset_token: CancellationToken,
}

pub(super) enum Subject {
    /// `context` was run before any consent.
    Context,
    /// The model says that the user approves.
    Approval,
    Save(Arc<Variant>, Destination),
}

/// What came of a [`Question`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserAnswer {
    /// The user agreed.
    Yes,
    /// The user refused.
    No,
    /// The user closed the dialog, and may be asked again.
    Dismissed,
    /// The host has no way to ask. Consent is then left to the model to relay.
    CannotAsk,
}

impl Question {
    pub(crate) const CONSENT: &str = "May this conversation hold your resumes and the vacancy? \
        It may be saved, and what the model reads is sent to the model's provider.";

    /// The question in a few sentences, to be answered with yes or no. It may hold a path.
    pub fn text(&self) -> String {
        match &self.subject {
            Subject::Context | Subject::Approval => Self::CONSENT.into(),
            Subject::Save(variant, destination) => format!(
                "Save the tailored copy of {} as the new file {}? A model helped to write it, so \
                 read it before you send it.",
                variant.original.file_name().unwrap_or_default().display(),
                destination.path().display(),
            ),
        }
    }
}
