//! What a model may put in `payload`.
//!
//! Only the shapes are checked here. Counts, lengths, line ranges and evidence are Core's to judge:
//! it refuses the document or discards the item, and says why.

use serde::{Deserialize, Serialize};

use crate::{Document, Format};

/// The payload of `consent`, which must be the user's own answer.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ConsentAnswer {
    Approve,
    Decline,
}

/// The payload of `suggestion-review`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Suggestions {
    pub(crate) suggestions: Vec<Suggestion>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Suggestion {
    basis_check_id: String,
    pub(crate) start_line: u32,
    pub(crate) end_line: u32,
    pub(crate) source_target: String,
    pub(crate) source_evidence: Vec<String>,
    suggestion: String,
}

/// The payload of `replacement-review`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Replacements {
    pub(crate) replacements: Vec<Replacement>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Replacement {
    basis_check_id: String,
    pub(crate) start_line: u32,
    pub(crate) end_line: u32,
    pub(crate) source_target: String,
    pub(crate) source_evidence: Vec<String>,
    proposed_replacement: String,
}

/// The payload of `variant-review`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Changes {
    pub(crate) changes: Vec<ProposedChange>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProposedChange {
    section: ResumeSection,
    pub(crate) start_line: u32,
    pub(crate) end_line: u32,
    pub(crate) original_text: String,
    proposed_text: String,
    pub(crate) resume_evidence: Vec<String>,
    pub(crate) vacancy_evidence: Vec<String>,
}

#[derive(Serialize, Deserialize)]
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

/// The payload of `materialize`: the retained changes that the user chose.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Selection {
    pub(crate) selected_change_ids: Vec<String>,
}

/// The payload of `vacancy`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct VacancyText {
    pub(crate) text: String,
}

impl VacancyText {
    /// Refuses a path or an address, which Core would score as if it were the vacancy.
    pub(crate) fn document(self) -> Option<Document> {
        let text = self.text.trim();
        let is_one_word = !text.contains(char::is_whitespace);
        let is_absolute = text.starts_with(['/', '~', '\\']) || text.get(1..3) == Some(":\\");
        let is_location =
            !text.contains('\n') && (is_absolute || is_one_word && text.contains(['/', '.']));
        Document::vacancy_in(Format::Markdown, self.text).ok().filter(|_| !is_location)
    }
}

/// The payload of `read`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReadRequest {
    pub(crate) part: Option<usize>,
}

/// The payload of `save`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SaveRequest {
    pub(crate) name: Option<String>,
}

/// The payload of `detail`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DetailRequest {
    pub(crate) section: Section,
    /// The id of one item, such as `change-0001`. Only the section `changes` takes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) item: Option<String>,
    /// Which part of a section that is too long for one reply, counted from 1.
    #[serde(skip_serializing)]
    pub(crate) part: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
