use std::path::PathBuf;

use anyhow::{Context, Result};
use career_adapter::Career;
use clap::Args;
use serde::Serialize;

use super::{
    config::ConfigFile,
    core::{self, CoreOptions},
    output::{Page, Report},
    sources::{self, ApplicationOptions},
};
use crate::{
    Application, Document, Error,
    input::Input,
    result::{Normalization, Summary},
};

#[derive(Args)]
pub(super) struct Check {
    /// The vacancy: a file, or - for stdin
    #[arg(value_name = "FILE")]
    path: PathBuf,
    #[command(flatten)]
    application: ApplicationOptions,
    #[command(flatten)]
    core: CoreOptions,
    #[command(flatten)]
    config: ConfigFile,
}

#[derive(Serialize)]
#[serde(tag = "schema_version", rename = "career.agent_vacancy.v1")]
pub(super) struct Checked {
    label: String,
    application: Option<Application>,
    #[serde(flatten)]
    summary: Summary<Normalization>,
}

impl Check {
    pub(super) async fn run(self) -> Result<Checked> {
        let (career, vacancy) =
            (self.core.career(&self.config.load()?)?, sources::vacancy(&self.path).await?);
        let checked = Checked::new(&career, &vacancy, self.application.application()).await;
        checked.with_context(|| format!("cannot check {}", self.path.display()))
    }
}

impl Checked {
    /// Fails unless Core accepts the vacancy.
    pub(super) async fn new(
        career: &Career,
        vacancy: &Document,
        application: Option<Application>,
    ) -> Result<Self> {
        let output = core::call(career, Input::normalization(vacancy)).await?;
        let summary = Summary::read(output.as_str()).map_err(Error::from)?;
        Ok(Self { label: vacancy.label.clone(), application, summary })
    }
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
