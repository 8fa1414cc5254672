use std::{cmp::Reverse, path::PathBuf};

use anyhow::{Result, bail};
use career_adapter::Career;
use clap::Args;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;

use super::{
    core::{self, CoreOptions},
    output::{Page, Report, words},
    sources::{ApplicationOptions, LibraryOptions},
    vacancy,
};
use crate::{
    Application, Cause, Document, Error, Files, Handle, Library, Listing, Notice,
    input::Input,
    library::at_once,
    result::{Certainty, Match, Summary},
};

/// Scores this close to the best are too close to choose by.
const NEAR_TIE_POINTS: u8 = 3;

#[derive(Args)]
pub(super) struct Rank {
    /// The vacancy: text, Markdown or PDF
    #[arg(long, value_name = "FILE")]
    vacancy: PathBuf,
    #[command(flatten)]
    application: ApplicationOptions,
    #[command(flatten)]
    library: LibraryOptions,
    #[command(flatten)]
    core: CoreOptions,
}

#[derive(Serialize)]
#[serde(tag = "schema_version", rename = "career.agent_ranking.v1")]
pub(super) struct Ranking {
    vacancy: String,
    application: Option<Application>,
    /// Best first.
    ranking: Vec<Ranked>,
    notices: Vec<Notice>,
}

#[derive(Serialize)]
struct Ranked {
    #[serde(flatten)]
    resume: Listing,
    /// It shares the best score.
    tie: bool,
    /// It is one of several within [`NEAR_TIE_POINTS`] of the best score.
    near_tie: bool,
    #[serde(flatten)]
    summary: Summary<Match>,
}

impl Rank {
    pub(super) async fn run(self) -> Result<Ranking> {
        let (library, career) = (self.library.open()?, self.core.career());
        // Checked first, or a flaw in the vacancy would be blamed on every resume.
        let (checked, files) =
            tokio::join!(vacancy::check(&career, &self.vacancy), library.files());
        let (vacancy, _) = checked?;
        let Files { found, mut notices } = files?;

        let mut ranking = Vec::with_capacity(found.len());
        let mut matches = stream::iter(found)
            .map(|(handle, path)| match_one(&career, &library, &vacancy, handle, path))
            .buffer_unordered(at_once());
        while let Some(matched) = matches.try_next().await? {
            match matched {
                Ok(ranked) => ranking.push(ranked),
                Err(notice) => notices.push(notice),
            }
        }
        if let Some(notice) = notices.iter().find(|notice| notice.cause.is_exhaustion()) {
            bail!("the ranking would be incomplete: {notice}");
        }
        notices.sort_by(|a, b| a.path.cmp(&b.path));
        match (&ranking[..], &notices[..]) {
            ([], []) => bail!("the library has no .md, .txt or .pdf file"),
            ([], [first, ..]) => bail!("no resume could be ranked; for one, {first}"),
            _ => order(&mut ranking),
        }
        let application = self.application.application();
        Ok(Ranking { vacancy: vacancy.label.clone(), application, ranking, notices })
    }
}

/// A flaw in the resume is a notice. Any other failure ends the run, since a ranking that lacks a
/// good resume would be wrong.
async fn match_one(
    career: &Career,
    library: &Library,
    vacancy: &Document,
    handle: Handle,
    path: PathBuf,
) -> Result<Result<Ranked, Notice>> {
    let resume = match library.resume(&path).await {
        Ok(resume) => resume,
        Err(cause) => return Ok(Err(Notice { path, cause })),
    };
    let output = match core::try_call(career, Input::job_match(&resume, vacancy)).await {
        Ok(output) => output,
        Err(error) => {
            let Some(envelope) = error.career_error() else {
                return Err(core::explain(career, error));
            };
            return Ok(Err(Notice { path, cause: Cause::Refused(envelope.clone()) }));
        }
    };
    let summary = Summary::read(output.as_str()).map_err(Error::from)?;
    let resume = Listing { handle, label: resume.label, format: resume.format, path };
    Ok(Ok(Ranked { resume, tie: false, near_tie: false, summary }))
}

fn order(ranking: &mut [Ranked]) {
    ranking.sort_by(|a, b| a.key().cmp(&b.key()));
    let [first, second, ..] = ranking else { return };
    let best = first.score();
    let gap = best - second.score();
    for ranked in ranking {
        let behind = gap.max(best - ranked.score());
        ranked.tie = behind == 0;
        ranked.near_tie = behind <= NEAR_TIE_POINTS;
    }
}

impl Ranked {
    fn score(&self) -> u8 {
        self.summary.body.overall_score
    }

    fn key(&self) -> impl Ord {
        (Reverse((self.score(), self.summary.body.recommendation.label)), &self.resume.path)
    }

    fn flags(&self) -> String {
        let Match { recommendation, confidence_context, .. } = &self.summary.body;
        let flags = [
            (self.tie, "tie"),
            (self.near_tie && !self.tie, "near tie"),
            (recommendation.status == Certainty::Provisional, "provisional"),
            (confidence_context.is_uncertain, "uncertain"),
        ];
        flags.iter().filter_map(|&(set, flag)| set.then_some(flag)).collect::<Vec<_>>().join(", ")
    }
}

impl Report for Ranking {
    fn write(&self, page: &mut Page) {
        page.vacancy(&self.vacancy, self.application.as_ref());
        page.line("");
        page.row(&[&"#", &"SCORE", &"RECOMMENDATION", &"FLAGS", &"LABEL", &"PATH"]);
        for (ranked, place) in self.ranking.iter().zip(1..) {
            let advice = words(ranked.summary.body.recommendation.label);
            let Listing { label, path, .. } = &ranked.resume;
            page.row(&[&place, &ranked.score(), &advice, &ranked.flags(), label, &path.display()]);
        }
        page.warnings(self.ranking.iter().flat_map(|ranked| &ranked.summary.warnings));
        page.notices(&self.notices);
    }
}
