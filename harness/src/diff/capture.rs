//! A [`Capture`] is the release file and the baseline of a live Core.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use career_cases::{RequirementId, Suite};
use career_matrix::{Defect, Release, Target};
use futures_util::{StreamExt, TryStreamExt, future::try_join, stream};

use super::{
    Side,
    answer::{Ending, LiveAnswer, StoredAnswer},
    baseline::Baseline,
    describe::UnsupportedEntry,
    request::{DiffRequest, concurrency},
};
use crate::{
    check::{self, core::CoreContext},
    model::NotPassed,
    subject::core::{Core, breached_requirement},
    text::{count, pretty_json},
};

pub(crate) struct Capture {
    release: Release,
    baseline: Baseline,
    /// What its owner should know before relying on it.
    pub notes: Vec<String>,
}

impl Capture {
    /// `on_progress` is told how many requests there are in all, each time that one is done, and
    /// whether its answer varies.
    pub(crate) async fn of(
        opened: &Core,
        suite: &Suite,
        on_progress: impl FnMut(usize, bool) -> Result<()>,
    ) -> Result<Self> {
        let side = Side::live(opened).await?;
        let names_targets = side.names_targets();
        let Side { release, unsupported, baseline, core, .. } = side;
        let (baseline, core) = baseline.zip(core).context("it is not a live Core")?;
        if let Some(UnsupportedEntry { subject, what }) = unsupported.first() {
            bail!("a release file cannot hold its catalog: {subject} has {what}");
        }
        if let Some(flaw) = release.flaw() {
            bail!("its release file would not be valid: {flaw}");
        }

        let mut capture = Self { release, baseline, notes: Vec::new() };
        capture.record_answers(&core, suite, on_progress).await?;
        if !names_targets {
            capture.copy_packaging(&core)?;
        }
        for key in capture.release.targets.iter().filter(|key| Target::named(key).is_none()) {
            capture
                .notes
                .push(format!("the target {key} is new, so its package cannot be checked yet"));
        }
        for defect in std::mem::take(&mut capture.release.known_defects) {
            if still_has(&core, &defect, suite).await? {
                capture.release.known_defects.push(defect);
            } else {
                let Defect { requirement, cases, .. } = defect;
                capture.notes.push(format!("the known {requirement} defect is gone from {cases}"));
            }
        }
        capture
            .note_answers("it breaks the contract in", |it| matches!(it.ending, Ending::Breach(_)));
        capture.note_answers("it varies from run to run in", |it| it.varies);
        Ok(capture)
    }

    /// Each request is sent twice, since nobody can ask a baseline again whether its answer varies.
    async fn record_answers(
        &mut self,
        core: &Core,
        suite: &Suite,
        mut on_progress: impl FnMut(usize, bool) -> Result<()>,
    ) -> Result<()> {
        let requests = DiffRequest::built_in(suite, &[core]).await?;
        let asking = stream::iter(&requests).map(async |request| {
            let ask = || LiveAnswer::ask(core, request, None);
            try_join(ask(), ask()).await.map(|answers| (request, answers))
        });
        let mut answered = std::pin::pin!(asking.buffer_unordered(concurrency()));
        while let Some((request, (first, second))) = answered.try_next().await? {
            let varies = (first.bytes, &first.ending) != (second.bytes, &second.ending);
            let stored = StoredAnswer { varies, ..first.to_stored(request) };
            self.baseline.answers.extend(request.key(&self.release)?.map(|key| (key, stored)));
            self.baseline.sentences.extend(first.sentences);
            on_progress(requests.len(), varies)?;
        }
        Ok(())
    }

    /// A bare binary does not say how it is packaged, so that is taken from a known release.
    fn copy_packaging(&mut self, core: &Core) -> Result<()> {
        self.baseline.packaging_from.clone_from(&core.fallback_release);
        let from = core.fallback_release.as_ref().unwrap_or(&self.release.version);
        self.baseline.platform = Baseline::known(from)?.and_then(|known| known.platform);
        self.notes.push(format!(
            "targets and launcher are copied from the known release {from}, since a bare binary \
             does not name them"
        ));
        Ok(())
    }

    fn note_answers(&mut self, lead: &str, is_noted: fn(&StoredAnswer) -> bool) {
        let noted = self.baseline.answers.values().filter(|answer| is_noted(answer));
        let names = Vec::from_iter(noted.map(|answer| &answer.case));
        if let Some(name) = names.iter().min() {
            self.notes.push(format!("{lead} {}, as in {name}", count(names.len(), "answer")));
        }
    }

    /// The path in `folder` and the text of the release file, and then of the baseline.
    pub(crate) fn into_files(self, folder: &Path) -> Result<[(PathBuf, String); 2]> {
        let release = folder.join(format!("{}.json", self.release.version));
        let baseline = Baseline::path_for(&release);
        Ok([(release, pretty_json(&self.release)?), (baseline, self.baseline.into_json()?)])
    }
}

/// A defect is inherited only if it still shows, since a stale one would fail every run.
async fn still_has(core: &Core, defect: &Defect, suite: &Suite) -> Result<bool> {
    let Some(listed) = RequirementId::find(&defect.requirement) else { return Ok(false) };
    for case in suite.cases().filter(|case| case.id.starts_with(&defect.cases)) {
        match check::core::run(case, core, &CoreContext::default()).await {
            Err(error @ NotPassed::Error(_)) => return Err(error.into()),
            Err(failure) if breached_requirement(&failure) == Some(listed) => return Ok(true),
            _ => {}
        }
    }
    Ok(false)
}
