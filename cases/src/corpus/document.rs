//! [`DocumentKind`] names the two texts that Core reads.

use std::fmt;

use serde_json::{Value, json};

/// What a text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentKind {
    /// A resume.
    Resume,
    /// A vacancy, which Core calls a job.
    Vacancy,
}

impl DocumentKind {
    /// The id of the schema of such a document.
    pub fn schema_id(self) -> &'static str {
        match self {
            Self::Resume => "career.resume_input.v1",
            Self::Vacancy => "career.job_input.v1",
        }
    }

    /// The kind of `document`, if it is a resume or a vacancy.
    pub fn of(document: &Value) -> Option<Self> {
        let id = document.get("schema_version")?;
        [Self::Resume, Self::Vacancy].into_iter().find(|kind| id == kind.schema_id())
    }

    /// The document that holds `text`.
    pub fn wrap(self, text: &str) -> Value {
        json!({ "schema_version": self.schema_id(), "text": text })
    }

    /// Lets `change` see each resume and vacancy within `request`, in the order of their names.
    pub fn visit(request: &mut Value, change: &mut dyn FnMut(Self, &mut Value)) {
        if let Some(kind) = Self::of(request) {
            change(kind, request);
        } else if let Some(members) = request.as_object_mut() {
            // Whether objects keep their order depends on how serde_json was built.
            members.sort_keys();
            members.values_mut().for_each(|member| Self::visit(member, change));
        }
    }

    /// The text of the first such document within `request`.
    pub fn text_in(self, request: &Value) -> Option<&str> {
        match Self::of(request) {
            Some(kind) => request.get("text")?.as_str().filter(|_| kind == self),
            None => request.as_object()?.values().find_map(|member| self.text_in(member)),
        }
    }
}

impl fmt::Display for DocumentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Resume => "resume",
            Self::Vacancy => "vacancy",
        })
    }
}
