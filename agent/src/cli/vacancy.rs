use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use career_adapter::Career;
use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    core::{self, CoreOptions},
    output::{Page, Report},
    sources::{self, ApplicationOptions},
};
use crate::{
    Application, Document, Error,
    input::Input,
    result::{Authority, Confidence, Projection, Summary},
};

#[derive(Args)]
pub(super) struct Check {
    /// The vacancy: text, Markdown or PDF
    #[arg(value_name = "FILE")]
    path: PathBuf,
    #[command(flatten)]
    application: ApplicationOptions,
    #[command(flatten)]
    core: CoreOptions,
}

#[derive(Serialize)]
#[serde(tag = "schema_version", rename = "career.agent_vacancy.v1")]
pub(super) struct Checked {
    label: String,
    application: Option<Application>,
    #[serde(flatten)]
    summary: Summary<Normalization>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Normalization {
    confidence: Confidence,
    #[serde(rename(deserialize = "deterministic_document"))]
    detected: Detected,
}

impl Projection for Normalization {
    const SCHEMA: &str = "career.job_normalization.v1";
    const AUTHORITY: Option<Authority> = None;
}

#[derive(Serialize, Deserialize)]
struct Detected {
    title: Option<Field>,
    company: Option<Field>,
    required_skills: Vec<Field>,
    preferred_skills: Vec<Field>,
    required_qualifications: Vec<Field>,
}

#[derive(Serialize, Deserialize)]
struct Field {
    value: String,
}

impl Check {
    pub(super) async fn run(self) -> Result<Checked> {
        let (vacancy, summary) = check(&self.core.career(), &self.path).await?;
        Ok(Checked { label: vacancy.label, application: self.application.application(), summary })
    }
}

/// Reads a vacancy that Core accepts.
pub(super) async fn check(
    career: &Career,
    path: &Path,
) -> Result<(Document, Summary<Normalization>)> {
    let vacancy = sources::vacancy(path).await?;
    let output = core::call(career, Input::normalization(&vacancy)).await;
    let output = output.with_context(|| format!("cannot check {}", path.display()))?;
    Ok((vacancy, Summary::read(output.as_str()).map_err(Error::from)?))
}

impl Report for Checked {
    fn write(&self, page: &mut Page) {
        let Normalization { confidence, detected } = &self.summary.body;
        page.vacancy(&self.label, self.application.as_ref());
        page.row(&[&"Parse confidence", confidence]);
        for (name, fields) in [
            ("Title", detected.title.as_slice()),
            ("Company", detected.company.as_slice()),
            ("Required skills", &detected.required_skills),
            ("Preferred skills", &detected.preferred_skills),
            ("Qualifications", &detected.required_qualifications),
        ] {
            let values: Vec<_> = fields.iter().map(|field| field.value.as_str()).collect();
            let values = if values.is_empty() { "not detected".into() } else { values.join("; ") };
            page.row(&[&name, &values]);
        }
        page.warnings(&self.summary.warnings);
    }
}
