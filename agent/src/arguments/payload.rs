//! What an agent may put in `payload`. The doc comments become the tool's schema.
//!
//! Only the shapes are checked here. Counts, lengths, line ranges and evidence are Core's to judge:
//! it refuses the document or discards the item, and says why.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// For consent: the user's own answer.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ConsentAnswer {
    Approve,
    Decline,
}

/// For suggestion-review: up to 3.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Suggestions {
    suggestions: Vec<Suggestion>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Suggestion {
    /// From one of the analysis's improvement_actions.
    basis_check_id: String,
    start_line: u32,
    end_line: u32,
    /// Verbatim from those lines.
    source_target: String,
    /// 1 or 2 verbatim quotes from those lines.
    source_evidence: Vec<String>,
    suggestion: String,
}

/// For replacement-review: up to 3, located and evidenced like suggestions.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Replacements {
    replacements: Vec<Replacement>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Replacement {
    basis_check_id: String,
    start_line: u32,
    end_line: u32,
    source_target: String,
    source_evidence: Vec<String>,
    proposed_replacement: String,
}

/// For variant-review: up to 50.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Changes {
    changes: Vec<ProposedChange>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ProposedChange {
    section: ResumeSection,
    start_line: u32,
    end_line: u32,
    /// Exactly those lines of the resume.
    original_text: String,
    proposed_text: String,
    /// 1 to 5 verbatim quotes from the resume.
    resume_evidence: Vec<String>,
    /// 1 to 5 verbatim quotes from the vacancy.
    vacancy_evidence: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ResumeSection {
    Contact,
    Summary,
    Experience,
    Education,
    Skills,
    Projects,
    Certifications,
    Other,
}

/// For materialize: the retained changes that the user chose.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Selection {
    pub(crate) selected_change_ids: Vec<String>,
}

/// For detail.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DetailRequest {
    pub(crate) section: Section,
    /// Only with the section changes: one id, such as change-0001.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) item: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Section {
    Summary,
    Warnings,
    Checks,
    Evidence,
    Changes,
    Document,
    Raw,
}

impl DetailRequest {
    pub(crate) fn is_valid(&self) -> bool {
        self.item.as_deref().is_none_or(|item| self.section == Section::Changes && is_item_id(item))
    }
}

fn is_item_id(id: &str) -> bool {
    id.split_once('-').is_some_and(|(kind, number)| {
        ["change", "suggestion", "replacement"].contains(&kind)
            && number.len() == 4
            && number.bytes().all(|digit| digit.is_ascii_digit())
    })
}
