use serde::{Deserialize, Serialize};

use crate::Application;

/// What is kept in Pi's conversation. Pi never sends an entry to the model.
///
/// Users' saved conversations hold these, so every later version must still read them.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Entry {
    /// A refusal also clears the vacancy and the application.
    Consent {
        granted: bool,
    },
    Vacancy {
        text: Option<String>,
    },
    Application {
        application: Option<Application>,
    },
    /// A result for the user to read.
    Card {
        title: String,
        text: String,
    },
}
