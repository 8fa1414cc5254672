use serde::Serialize;

use crate::{Document, Library, library::label};

/// What a host tells a [`Session`](crate::Session). A model can change none of it.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Where the resumes are.
    pub library: Library,
    /// What `match` and `variant-review` compare a resume with.
    pub vacancy: Option<Document>,
    /// What the user is applying for.
    pub application: Option<Application>,
    /// Whether the conversation is saved, and so whether consent is needed.
    pub persistence: Persistence,
    /// Whether to keep one Core process waiting for the likely next call.
    ///
    /// That hides Node's start behind the model's thinking, at the cost of an idle process.
    pub start_ahead: bool,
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
#[derive(Clone, Debug, Serialize)]
pub struct Application {
    pub(crate) company: Option<String>,
    pub(crate) role: Option<String>,
}

impl Application {
    /// `None` if neither is known. Each is kept as one line of at most 120 characters.
    pub fn new(company: Option<&str>, role: Option<&str>) -> Option<Self> {
        let [company, role] =
            [company, role].map(|text| text.map(label).filter(|label| !label.is_empty()));
        (company.is_some() || role.is_some()).then_some(Self { company, role })
    }
}
