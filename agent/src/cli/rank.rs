use std::{
    cmp::Reverse,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use career_adapter::Career;
use clap::Args;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;

use super::{
    core::{self, CoreOptions},
    output::{Page, Report, variant_as_words},
    sources::{self, ApplicationOptions, LibraryOptions},
    vacancy::Checked,
};
use crate::{
    Application, Cause, Document, Error, Files, Handle, Library, Listing, Notice,
    input::Input,
    library::at_once,
    result::{Certainty, Match, Summary},
};

/// Scores this close to the best are too close to choose by.
const NEAR_TIE_POINTS: u8 = 3;
/// How many of the best resumes have their gaps listed.
const RESUMES_WITH_GAPS: usize = 3;

#[derive(Args)]
pub(super) struct Rank {
    /// Files, or handles or parts of labels or file names in the library [default: all of it]
    #[arg(value_name = "RESUME")]
    resumes: Vec<PathBuf>,
    /// The vacancy: a file, or - for stdin [default: stdin, unless it is a terminal]
    #[arg(long, value_name = "FILE")]
    vacancy: Option<PathBuf>,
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
    pub(super) ranking: Vec<Ranked>,
    notices: Vec<Notice>,
}

#[derive(Serialize)]
pub(super) struct Ranked {
    #[serde(flatten)]
    pub(super) resume: Listing,
    /// It shares the best score.
    tie: bool,
    /// It is one of several within [`NEAR_TIE_POINTS`] of the best score.
    near_tie: bool,
    #[serde(flatten)]
    summary: Summary<Match>,
}

impl Rank {
    pub(super) async fn run(self) -> Result<Ranking> {
        let path = match self.vacancy {
            None if io::stdin().is_terminal() => {
                bail!("give --vacancy FILE, or pipe the vacancy in")
            }
            path => path.unwrap_or_else(|| "-".into()),
        };
        let library =
            if self.resumes.is_empty() { self.library.open()? } else { sources::library([])? };
        let career = self.core.career(&self.library.config.load()?)?;
        let vacancy = sources::vacancy(&path).await?;
        // It is checked first, or a flaw in the vacancy would be blamed on every resume.
        let (checked, files) = tokio::join!(Checked::new(&career, &vacancy, None), library.files());
        checked.with_context(|| format!("cannot check {}", path.display()))?;
        let mut files = files?;
        for wanted in &self.resumes {
            let (path, resume) = self.library.resume(Some(wanted)).await?;
            if files.found.iter().all(|(_, other)| *other != path) {
                files.found.push((Handle::of_resume(&resume.id), path));
            }
        }
        Ranking::new(&career, &library, files, &vacancy, self.application.application()).await
    }
}

impl Ranking {
    pub(super) async fn new(
        career: &Career,
        library: &Library,
        Files { found, mut notices }: Files,
        vacancy: &Document,
        application: Option<Application>,
    ) -> Result<Self> {
        let mut ranking = Vec::with_capacity(found.len());
        let mut matches = stream::iter(found)
            .map(|(handle, path)| match_one(career, library, vacancy, handle, path))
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
            ([], []) => bail!("the library has no .md, .txt, .pdf or .docx file"),
            ([], [first, ..]) => bail!("no resume could be ranked; for one, {first}"),
            _ => sort_and_mark_ties(&mut ranking),
        }
        let resumes =
            library.tell_apart(ranking.iter().map(|it| it.resume.clone()).collect()).await;
        ranking.iter_mut().zip(resumes).for_each(|(ranked, resume)| ranked.resume = resume);
        Ok(Self { vacancy: vacancy.label.clone(), application, ranking, notices })
    }

    /// The ranking without paths, for a narrow screen.
    pub(super) fn write_short(&self, page: &mut Page) {
        self.write_with(page, false);
    }

    fn write_with(&self, page: &mut Page, with_paths: bool) {
        page.vacancy(&self.vacancy, self.application.as_ref());
        page.line("");
        page.row(&[
            &"#",
            &"SCORE",
            &"RECOMMENDATION",
            &"FLAGS",
            &"LABEL",
            &if with_paths { "PATH" } else { "" },
        ]);
        for (ranked, place) in self.ranking.iter().zip(1..) {
            let advice = variant_as_words(ranked.summary.body.recommendation.label);
            let Listing { label, path, .. } = &ranked.resume;
            let path = if with_paths { path } else { Path::new("") }.display();
            page.row(&[&place, &ranked.score(), &advice, &ranked.flags(), label, &path]);
        }
        for (ranked, place) in self.ranking.iter().take(RESUMES_WITH_GAPS).zip(1..) {
            page.list(&format!("Main gaps of #{place}, {}", ranked.resume.label), ranked.gaps());
        }
        page.warnings(self.ranking.iter().flat_map(|ranked| &ranked.summary.warnings));
        page.notices(&self.notices);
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
                return Err(core::explain_adapter_error(career, error));
            };
            return Ok(Err(Notice { path, cause: Cause::Refused(envelope.clone()) }));
        }
    };
    let summary = Summary::read(output.as_str()).map_err(Error::from)?;
    let resume = Listing { handle, label: resume.label, format: resume.format, path };
    Ok(Ok(Ranked { resume, tie: false, near_tie: false, summary }))
}

fn sort_and_mark_ties(ranking: &mut [Ranked]) {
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

    fn gaps(&self) -> impl Iterator<Item = String> {
        let gaps = self.summary.body.top_gaps.iter();
        gaps.map(|gap| {
            format!("{} ({})", gap.item.trim_start_matches("- "), variant_as_words(&gap.status))
        })
    }

    /// How each category was scored.
    pub(super) fn write_categories(&self, page: &mut Page) {
        for it in &self.summary.body.category_results {
            page.line(format_args!(
                "{}: {}. {}",
                variant_as_words(&it.category),
                it.score,
                it.explanation
            ));
        }
        page.list("Main gaps", self.gaps());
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
        self.write_with(page, true);
    }
}
