use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use career_cases::{RequirementId, Suite};
use career_matrix::{Defect, Release, Target};

use super::{
    answer::Ending,
    baseline::Baseline,
    describe::{Description, Oddity},
    observe,
};
use crate::{
    check::{self, core::CoreContext},
    model::NotPassed,
    subject::core::{Core, breached_requirement},
    text::{count, pretty_json},
};

/// A live Core, ready to be stored.
pub(crate) struct Capture {
    release: Release,
    baseline: Baseline,
    /// What its owner should know before relying on it.
    pub(crate) notes: Vec<String>,
}

impl Capture {
    pub(crate) async fn of(core: &Core, suite: &Suite) -> Result<Self> {
        let Description { source, mut release, oddities } = Description::of(core).await?;
        if let Some(Oddity { subject, what }) = oddities.first() {
            bail!("a release file cannot hold its catalog: {subject} has {what}");
        }
        if let Some(flaw) = release.flaw() {
            bail!("its release file would not be valid: {flaw}");
        }
        let own = core.with_release(release.clone());
        let mut baseline = observe::baseline(&own, suite).await?;

        let mut notes = Vec::new();
        if !source.names_targets() {
            baseline.packaging_from.clone_from(&core.fallback_release);
            let from = core.fallback_release.as_ref().unwrap_or(&release.version);
            notes.push(format!(
                "targets and launcher are copied from the known release {from}, since a bare \
                 binary does not name them"
            ));
        }
        for key in release.targets.iter().filter(|key| Target::named(key).is_none()) {
            notes.push(format!("the target {key} is new, so its package cannot be checked yet"));
        }
        for defect in std::mem::take(&mut release.known_defects) {
            if still_has(&own, &defect, suite).await? {
                release.known_defects.push(defect);
            } else {
                notes.push(format!("the known {} defect is gone", defect.requirement));
            }
        }
        let broken = baseline.answers.values().filter(|it| matches!(it.ending, Ending::Breach(_)));
        let broken = Vec::from_iter(broken.map(|answer| &answer.case));
        if let Some(case) = broken.iter().min() {
            let answers = count(broken.len(), "answer");
            notes.push(format!("it breaks the contract in {answers}, as in {case}"));
        }
        Ok(Self { release, baseline, notes })
    }

    /// The release file and the baseline: where each goes in `folder`, and its text.
    pub(crate) fn files(&self, folder: &Path) -> Result<[(PathBuf, String); 2]> {
        let release = folder.join(format!("{}.json", self.release.version));
        let baseline = Baseline::path_for(&release);
        Ok([(release, pretty_json(&self.release)?), (baseline, pretty_json(&self.baseline)?)])
    }
}

/// A defect is inherited only if it still shows, since a stale one would fail every run.
async fn still_has(core: &Core, defect: &Defect, suite: &Suite) -> Result<bool> {
    let listed = RequirementId::find(&defect.requirement);
    for case in suite.cases().filter(|case| case.id.starts_with(&defect.cases)) {
        match check::core::run(case, core, &CoreContext::default()).await {
            Err(error @ NotPassed::Error(_)) => return Err(error.into()),
            Err(failure) if listed.is_some() && breached_requirement(&failure) == listed => {
                return Ok(true);
            }
            _ => {}
        }
    }
    Ok(false)
}
