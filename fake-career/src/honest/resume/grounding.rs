//! An enrichment proposal, and the rule that all of it be copied from the resume.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Resume,
    normalization::{Education, Experience},
};
use crate::honest::{
    refusal::{Code, Refusal},
    source::{Grounded, Line, Span, Transformation, is_blank, length, lines},
};

pub(super) const PROPOSAL_SCHEMA: &str = "career.resume_enrichment_proposal.v1";
pub(super) const MAX_BULLETS: usize = 20;
pub(super) const MAX_SKILLS: usize = 50;
pub(super) const MAX_FIELD: usize = 300;
const MAX_BULLET: usize = 1_000;
const MAX_RAW_TEXT: usize = 4_000;

/// A resume, and what to fill its gaps with.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::honest) struct EnrichmentInput {
    pub(super) schema_version: String,
    pub(super) resume: Resume,
    pub(super) proposal: EnrichmentProposal,
}

/// Text from a resume, sorted into fields.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "resume-enrichment-proposal-v1.schema.json")]
pub(in crate::honest) struct EnrichmentProposal {
    #[schemars(extend("const" = PROPOSAL_SCHEMA))]
    pub(super) schema_version: String,
    pub(super) summary: String,
    pub(super) experience: Vec<ProposedExperience>,
    pub(super) education: Vec<ProposedEducation>,
    pub(super) skills: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(super) struct ProposedExperience {
    raw_text: String,
    job_title: String,
    company: String,
    date_range: String,
    bullets: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(super) struct ProposedEducation {
    raw_text: String,
    institution: String,
    degree: String,
    date_range: String,
}

impl EnrichmentProposal {
    pub(super) fn length(&self) -> usize {
        let experience = self.experience.iter().flat_map(|job| {
            [&job.raw_text, &job.job_title, &job.company, &job.date_range]
                .into_iter()
                .chain(&job.bullets)
        });
        let education = self.education.iter().flat_map(|school| {
            [&school.raw_text, &school.institution, &school.degree, &school.date_range]
        });
        let own = [&self.schema_version, &self.summary].into_iter().chain(&self.skills);
        own.chain(experience).chain(education).map(|text| length(text)).sum()
    }
}

/// Text that values must occur in, whatever their letter case and spacing.
pub(super) struct SearchableText {
    folded: String,
    /// Where each line starts in `folded`, and its number in the resume.
    starts: Vec<(usize, usize)>,
}

fn fold(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl SearchableText {
    pub(super) fn of(text: &str) -> Self {
        let mut ground = Self { folded: String::new(), starts: Vec::new() };
        for line in lines(text) {
            ground.starts.push((ground.folded.len(), line.number));
            ground.folded.extend([&fold(line.text), " "]);
        }
        ground
    }

    /// The part of this text that `value` was found in.
    fn narrowed(&self, value: &Grounded) -> Self {
        let folded = fold(&value.value);
        let from = self.folded.find(&folded).unwrap_or_default();
        let starts = self.starts.iter().map(|&(at, line)| (at.saturating_sub(from), line));
        Self { folded, starts: starts.collect() }
    }

    pub(super) fn required(&self, value: &str, max: usize, at: &str) -> Result<Grounded, Refusal> {
        let value = value.trim();
        Code::EnrichmentFieldEmpty.when(value.is_empty(), at)?;
        Code::EnrichmentFieldTooLong.when(length(value) > max, at)?;
        let folded = fold(value);
        let start = self.folded.find(&folded).ok_or(Code::EnrichmentValueNotGrounded.at(at))?;
        let line_at = |offset| self.starts[self.starts.partition_point(|s| s.0 <= offset) - 1].1;
        let source = Span {
            end_line: line_at(start + folded.len() - 1),
            transformation: Transformation::ExternalSourceGroundedProposal,
            ..Line { number: line_at(start), text: value }.span()
        };
        Ok(Grounded { value: value.to_owned(), source })
    }

    pub(super) fn optional(
        &self,
        value: &str,
        max: usize,
        at: &str,
    ) -> Result<Option<Grounded>, Refusal> {
        (!is_blank(value)).then(|| self.required(value, max, at)).transpose()
    }

    pub(super) fn experience(
        &self,
        job: &ProposedExperience,
        at: &str,
    ) -> Result<Experience, Refusal> {
        let raw_text = self.required(&job.raw_text, MAX_RAW_TEXT, &format!("{at}.raw_text"))?;
        let entry = self.narrowed(&raw_text);
        let job_title = entry.required(&job.job_title, MAX_FIELD, &format!("{at}.job_title"))?;
        let company = entry.optional(&job.company, MAX_FIELD, &format!("{at}.company"))?;
        let date_range = entry.optional(&job.date_range, MAX_FIELD, &format!("{at}.date_range"))?;
        Code::EnrichmentEntryInvalid.when(company.is_none() && date_range.is_none(), at)?;
        let at = format!("{at}.bullets");
        Code::EnrichmentListTooLong.when(job.bullets.len() > MAX_BULLETS, &at)?;
        let bullets =
            ground_each(&job.bullets, &at, |text, at| entry.required(text, MAX_BULLET, at))?;
        Ok(Experience { raw_text, job_title: Some(job_title), company, date_range, bullets })
    }

    pub(super) fn education(
        &self,
        school: &ProposedEducation,
        at: &str,
    ) -> Result<Education, Refusal> {
        let raw_text = self.required(&school.raw_text, MAX_RAW_TEXT, &format!("{at}.raw_text"))?;
        let entry = self.narrowed(&raw_text);
        let field = |value, name| entry.optional(value, MAX_FIELD, &format!("{at}.{name}"));
        let institution = field(&school.institution, "institution")?;
        let degree = field(&school.degree, "degree")?;
        Code::EnrichmentEntryInvalid.when(institution.is_none() && degree.is_none(), at)?;
        let date_range = field(&school.date_range, "date_range")?;
        Ok(Education { raw_text, institution, degree, date_range })
    }
}

/// Grounds each item of the list at `path`.
pub(super) fn ground_each<T, U>(
    items: &[T],
    path: &str,
    ground: impl Fn(&T, &str) -> Result<U, Refusal>,
) -> Result<Vec<U>, Refusal> {
    items
        .iter()
        .enumerate()
        .map(|(index, item)| ground(item, &format!("{path}[{index}]")))
        .collect()
}
