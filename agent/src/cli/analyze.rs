use std::path::PathBuf;

use anyhow::{Context, Result};
use career_adapter::Career;
use clap::Args;
use serde::Serialize;
use serde_json::value::RawValue;

use super::{
    core::{self, CoreOptions},
    output::{Page, Report, variant_as_words},
    sources::LibraryOptions,
};
use crate::{
    Document, Error,
    input::Input,
    library::serialize_path_lossily,
    result::{Analysis, Summary},
};

#[derive(Args)]
pub(super) struct Analyze {
    /// A file, or a handle or part of a label or file name in the library [default: its only one]
    resume: Option<PathBuf>,
    #[command(flatten)]
    library: LibraryOptions,
    #[command(flatten)]
    core: CoreOptions,
}

#[derive(Serialize)]
#[serde(tag = "schema_version", rename = "career.agent_analysis.v1")]
pub(super) struct Analyzed {
    label: String,
    #[serde(serialize_with = "serialize_path_lossily")]
    path: PathBuf,
    #[serde(flatten)]
    summary: Summary<Analysis>,
    /// Core's whole result. A program has no handle with which to ask for more.
    result: Box<RawValue>,
}

impl Analyze {
    pub(super) async fn run(self) -> Result<Analyzed> {
        let (path, resume) = self.library.resume(self.resume.as_deref()).await?;
        Analyzed::new(&self.core.career(&self.library.config.load()?)?, path, &resume).await
    }
}

impl Analyzed {
    pub(super) async fn new(career: &Career, path: PathBuf, resume: &Document) -> Result<Self> {
        let output = core::call(career, Input::analysis(resume)).await;
        let output = output.with_context(|| format!("cannot analyze {}", path.display()))?;
        let summary = Summary::read(output.as_str()).map_err(Error::from)?;
        let result = RawValue::from_string(output.into_string())?;
        Ok(Self { label: resume.label.clone(), path, summary, result })
    }

    /// Every check, with the lowest scores first.
    pub(super) fn write_checks(&self, page: &mut Page) {
        let mut checks: Vec<_> = self.summary.body.checks.iter().collect();
        checks.sort_by_key(|check| check.score);
        for check in checks {
            page.row(&[&check.score, &variant_as_words(&check.outcome), &check.explanation]);
        }
    }
}

impl Report for Analyzed {
    fn write(&self, page: &mut Page) {
        let analysis = &self.summary.body;
        page.row(&[&"Resume", &self.label]);
        page.row(&[&"Path", &self.path.display()]);
        page.row(&[&"Parse confidence", &analysis.confidence_context.parse_confidence]);
        page.row(&[&"Score", &analysis.overall_score]);
        for (category, score) in &analysis.category_scores {
            page.row(&[&format_args!("  {}", variant_as_words(category)), score]);
        }
        for (title, findings) in [
            ("Top strengths", &analysis.top_strengths),
            ("Top weaknesses", &analysis.top_weaknesses),
        ] {
            page.list(title, findings.iter().map(|it| format!("{} ({})", it.title, it.status)));
        }
        let actions = analysis.improvement_actions.iter();
        page.list("First steps", actions.map(|it| format!("{} ({})", it.action, it.status)));
        page.warnings(&self.summary.warnings);
    }
}
