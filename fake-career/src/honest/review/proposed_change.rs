use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::screening::{self, DiscardReason};
use crate::honest::source::length;

pub(super) const MAX_CHANGES: usize = 50;
const MAX_TEXT: usize = 10_000;

/// Changes to lines of a resume.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "resume-variant-proposal-v1.schema.json")]
pub(in crate::honest) struct Changes {
    pub(super) schema_version: String,
    #[schemars(length(max = MAX_CHANGES))]
    pub(super) changes: Vec<ProposedChange>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(super) struct ProposedChange {
    section: ChangedSection,
    start_line: usize,
    end_line: usize,
    original_text: String,
    pub proposed_text: String,
    resume_evidence: Vec<String>,
    vacancy_evidence: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum ChangedSection {
    Contact,
    Summary,
    Experience,
    Education,
    Skills,
    Projects,
    Certifications,
    Other,
}

impl Changes {
    pub(super) fn length(&self) -> usize {
        let texts = self.changes.iter().flat_map(|change| {
            let evidence = change.resume_evidence.iter().chain(&change.vacancy_evidence);
            evidence.chain([&change.original_text, &change.proposed_text])
        });
        texts.chain([&self.schema_version]).map(|text| length(text)).sum()
    }
}

impl ProposedChange {
    pub(super) fn judge(&self, resume: &str, vacancy: &str) -> Result<Range<usize>, DiscardReason> {
        let (old, new) = (&self.original_text, &self.proposed_text);
        let range = screening::byte_range_of_lines(resume, self.start_line, self.end_line)?;
        DiscardReason::TargetMismatch.when(old.is_empty() || resume[range.clone()] != **old)?;
        DiscardReason::NoChange.when(old == new)?;
        DiscardReason::ChangeTextTooLong.when(length(old).max(length(new)) > MAX_TEXT)?;
        screening::check_printable(new)?;
        let quoted = |quotes, text| screening::are_valid_quotes(quotes, text, 5, 300);
        DiscardReason::InvalidResumeEvidence.when(!quoted(&self.resume_evidence, resume))?;
        DiscardReason::InvalidVacancyEvidence.when(!quoted(&self.vacancy_evidence, vacancy))?;
        Ok(range)
    }
}
