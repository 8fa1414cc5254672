//! The operations that read a vacancy.

mod matching;
mod normalization;
mod recommendation;

use schemars::JsonSchema;
use serde::Deserialize;

pub(super) use self::{
    matching::{Match, MatchInput, compare},
    normalization::{Normalization, normalize},
};
use super::{
    refusal::Refusal,
    report::Confidence,
    source::{self, Line, MAX_TEXT, Metadata},
};

const SCHEMA: &str = "career.job_input.v1";

/// The most entries that a result lists under one heading.
const MAX_ENTRIES: usize = 50;

/// A vacancy as plain text.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "job-input-v1.schema.json")]
pub(super) struct Job {
    #[schemars(extend("const" = SCHEMA))]
    schema_version: String,
    #[schemars(length(min = 1, max = MAX_TEXT))]
    pub text: String,
    #[serde(default)]
    metadata: Metadata,
}

/// All that the fake reads from a vacancy, which is a title and lists under headings.
#[derive(Default)]
struct VacancyOutline<'a> {
    title: Option<Line<'a>>,
    company: Option<Line<'a>>,
    required: Vec<Line<'a>>,
    preferred: Vec<Line<'a>>,
    duties: Vec<Line<'a>>,
}

impl Job {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        source::check(self.schema_version == SCHEMA, &self.text, &self.metadata)
    }

    fn outline(&self) -> Result<VacancyOutline<'_>, Refusal> {
        self.check()?;
        let mut lines = source::lines(&self.text);
        let mut vacancy = VacancyOutline { title: lines.next(), ..VacancyOutline::default() };
        let mut list = None;
        for line in lines {
            if line.is_heading(&["requirements", "required skills"]) {
                list = Some(&mut vacancy.required);
            } else if line.is_heading(&["preferred", "preferred skills"]) {
                list = Some(&mut vacancy.preferred);
            } else if line.is_heading(&["responsibilities"]) {
                list = Some(&mut vacancy.duties);
            } else if let Some(text) = line.text.strip_prefix("Company: ") {
                vacancy.company = Some(Line { text, ..line });
            } else if let Some(list) = &mut list {
                list.extend(line.entries().take(MAX_ENTRIES - list.len()));
            }
        }
        Ok(vacancy)
    }
}

impl VacancyOutline<'_> {
    fn confidence(&self) -> Confidence {
        let has_requirements = !self.required.is_empty();
        let signals = [
            ("text_quality", 15, true),
            ("title_detection", 15, self.title.is_some()),
            ("skills_detection", 30, has_requirements),
            ("responsibilities_detection", 20, !self.duties.is_empty()),
            ("requirement_detection", 10, has_requirements),
            ("structure_quality", 10, !self.preferred.is_empty()),
        ];
        Confidence::new(!has_requirements, &signals)
    }
}
