//! What Core reads in a vacancy.

use serde::{Deserialize, Serialize};

use super::{
    projection::{Authority, Projection},
    scored::Confidence,
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Normalization {
    pub(crate) confidence: Confidence,
    #[serde(rename(deserialize = "deterministic_document"))]
    pub(crate) detected: Detected,
}

impl Projection for Normalization {
    const SCHEMA: &str = "career.job_normalization.v1";
    const AUTHORITY: Option<Authority> = None;
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Detected {
    pub(crate) title: Option<Field>,
    pub(crate) company: Option<Field>,
    pub(crate) required_skills: Vec<Field>,
    pub(crate) preferred_skills: Vec<Field>,
    pub(crate) required_qualifications: Vec<Field>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Field {
    pub(crate) value: String,
}
