//! The operations that read a resume alone, and enrichment, which fills in what they missed.

mod analysis;
mod checks;
mod enrichment;
mod evaluation;
mod grounding;
mod normalization;
mod outline;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use self::{
    analysis::{Analysis, analyze},
    checks::{Category, CheckId},
    enrichment::{Enrichment, enrich},
    evaluation::{Evaluation, evaluate},
    grounding::{EnrichmentInput, EnrichmentProposal},
    normalization::{Normalization, normalize},
    outline::{Outline, Section},
};
use super::{
    refusal::Refusal,
    source::{self, MAX_TEXT, Metadata},
};

const SCHEMA: &str = "career.resume_input.v1";

/// A resume as plain text.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "resume-input-v1.schema.json")]
pub(super) struct Resume {
    #[schemars(extend("const" = SCHEMA))]
    schema_version: String,
    #[schemars(length(min = 1, max = MAX_TEXT))]
    pub text: String,
    #[serde(default)]
    pub metadata: Metadata,
}

impl Resume {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        source::check(self.schema_version == SCHEMA, &self.text, &self.metadata)
    }

    pub(super) fn outline(&self) -> Result<Outline<'_>, Refusal> {
        self.check().map(|()| Outline::of(&self.text))
    }
}
