use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Document, Library, library::label};

/// What a host tells a [`Session`](crate::Session).
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Where the resumes are.
    pub library: Library,
    /// What `match` and `variant-review` compare a resume with, until the model sets another.
    pub vacancy: Option<Document>,
    /// What the user is applying for.
    pub application: Option<Application>,
    /// Whether the conversation is saved, and so whether consent is needed.
    pub persistence: Persistence,
    /// Whether to keep one Core process waiting for the likely next call.
    ///
    /// That hides Node's start behind the model's thinking, at the cost of an idle process.
    pub start_ahead: bool,
    /// Where variants are saved. The default is the folder `variants` beside the original.
    pub variants_folder: Option<PathBuf>,
    /// Whether a model may save a variant when the user cannot be asked to confirm it.
    pub save_without_asking: bool,
}

/// Whether a host saves its conversations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Persistence {
    /// It may, so the user is asked before any resume data enters one.
    #[default]
    Persistent,
    /// It does not, so nobody is asked.
    Transient,
}

/// The job that the user is applying for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Application {
    pub(crate) company: Option<String>,
    pub(crate) role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) status: Option<ApplicationStatus>,
}

/// How far an [`Application`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ApplicationStatus {
    /// Nothing has been sent yet.
    Preparing,
    /// The application has been sent.
    Applied,
    /// The company is interviewing the user.
    Interviewing,
    /// It has ended, with or without an offer.
    Closed,
}

impl Application {
    /// `None` if neither is known. Each is kept as one line of at most 120 characters.
    pub fn new(company: Option<&str>, role: Option<&str>) -> Option<Self> {
        let [company, role] =
            [company, role].map(|text| text.map(label).filter(|label| !label.is_empty()));
        (company.is_some() || role.is_some()).then_some(Self { company, role, status: None })
    }

    /// The same application with a status, which `context` then shows.
    #[must_use]
    pub fn with_status(self, status: ApplicationStatus) -> Self {
        Self { status: Some(status), ..self }
    }
}
