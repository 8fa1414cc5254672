//! A [`Comparison`] sends each request to both sides, and adds up how their answers differ.

use std::cell::RefCell;

use anyhow::{Result, ensure};
use career_cases::{Suite, core::CoreCall};
use career_matrix::Operation;
use futures_util::{StreamExt, TryStreamExt, future::try_join, stream};

use super::{
    Diff, OwnCorpus, Side,
    answer::{EitherAnswer, LiveAnswer, VariedSide},
    digest::Digest,
    findings::AnswerFindings,
    performance,
    request::{DiffRequest, concurrency},
};
use crate::check::core::ValueCoverage;

/// How often a live Core is asked again, to tell an answer that varies from one that changed.
const REPEATS: usize = 4;

/// The two sides, and what they are asked.
pub(crate) struct Comparison<'a> {
    pub old: &'a Side,
    pub new: &'a Side,
    pub suite: &'a Suite,
    pub own_corpus: Option<&'a OwnCorpus>,
    /// Whether the report may quote the user's own documents.
    pub shows_text: bool,
    /// Whether to say which values of the output schemas the results never held.
    pub lists_unseen_values: bool,
}

impl Comparison<'_> {
    /// Compares the sides. `on_progress` is told how many requests there are in all, each time that
    /// one is done, and whether its answers differ.
    pub(crate) async fn run(
        &self,
        on_progress: impl FnMut(usize, bool) -> Result<()>,
    ) -> Result<Diff> {
        let Self { old, new, .. } = self;
        let mut diff = Diff::of_releases(old, new);
        if old.baseline.is_none()
            || new.baseline.is_none()
            || old.is_derived_from(new)
            || new.is_derived_from(old)
        {
            return Ok(diff.finish());
        }

        let live = new.core.as_ref().or(old.core.as_ref());
        let coverage = match live.filter(|_| self.lists_unseen_values) {
            Some(core) => Some(ValueCoverage::of(core).await?),
            None => None,
        };
        let findings = self.compare_answers(coverage.as_ref(), on_progress).await?;
        ensure!(
            findings.counts.compared > 0,
            "the two sides have no request in common; capture the stored one again"
        );
        diff.add_answers(old, new, findings);
        diff.unseen_values = coverage.as_ref().map(ValueCoverage::unseen);
        if let Some(corpus) = self.own_corpus {
            diff.own_corpus = Some(corpus.counts());
            diff.not_compared.extend(corpus.left_out(&old.release));
        }
        if let (Some(old), Some(new)) = (&old.core, &new.core) {
            diff.add_performance(performance::compare(old, new).await?);
        }
        Ok(diff.finish())
    }

    async fn compare_answers(
        &self,
        coverage: Option<&ValueCoverage>,
        mut on_progress: impl FnMut(usize, bool) -> Result<()>,
    ) -> Result<AnswerFindings> {
        let live = Vec::from_iter(self.old.core.iter().chain(&self.new.core));
        let built_in = DiffRequest::built_in(self.suite, &live).await?;
        let total = built_in.len() + self.own_corpus.map_or(0, |it| it.size(&self.old.release));
        let own = self.own_corpus.into_iter().flat_map(|it| it.requests(&self.old.release));
        let requests = built_in.into_iter().chain(own.map(|it| DiffRequest::of_corpus(it, true)));

        let findings = RefCell::new(AnswerFindings::default());
        let asking = stream::iter(requests).map(async |request| {
            let answers = self.answers_to(&request, coverage, &findings).await?;
            let Some((old, new)) = answers else { return Ok(None) };
            let changes = old.changes_to(&new, &request, self.shows_text);
            if findings.borrow_mut().changes.wants_repeat(&request, &changes) {
                self.record_variation(&request, [&old, &new], &findings).await?;
            }
            anyhow::Ok(Some((request, old, new, changes)))
        });
        // They are tallied in order, so that every run gives the same example of a change.
        let mut answered = std::pin::pin!(asking.buffered(concurrency()));
        while let Some(answers) = answered.try_next().await? {
            on_progress(total, answers.as_ref().is_some_and(|(.., changes)| !changes.is_empty()))?;
            if let Some((request, old, new, changes)) = answers {
                let mut findings = findings.borrow_mut();
                findings.add(&request, &old, &new);
                findings.changes.add(&request, changes);
            }
        }

        let mut findings = findings.take();
        self.compare_remaining_stored(&mut findings);
        findings.counts.only_old.sort();
        findings.counts.only_new.sort();
        Ok(findings)
    }

    /// Both sides' answers, if both have one to the very same request. At least one side is live.
    async fn answers_to<'s>(
        &'s self,
        request: &DiffRequest<'_>,
        coverage: Option<&ValueCoverage>,
        findings: &RefCell<AnswerFindings>,
    ) -> Result<Option<(EitherAnswer<'s>, EitherAnswer<'s>)>> {
        let live_key =
            |side: &Side| side.core.as_ref().map(|_| request.key(&side.release)).transpose();
        let stored_key = |side: &Side, key: Option<Option<Digest>>| {
            let key = key.flatten()?;
            findings.borrow_mut().looked_up.insert(key);
            side.baseline.as_ref()?.answers.contains_key(&key).then_some(key)
        };
        let (old_key, new_key) = (live_key(self.old)?, live_key(self.new)?);
        let (old_key, new_key) = (
            old_key.unwrap_or_else(|| stored_key(self.old, new_key)),
            new_key.unwrap_or_else(|| stored_key(self.new, old_key)),
        );
        let Some(key) = old_key.filter(|_| old_key == new_key) else {
            let counts = &mut findings.borrow_mut().counts;
            counts.only_old.extend(old_key.map(|_| request.name.clone()));
            counts.only_new.extend(new_key.map(|_| request.name.clone()));
            return Ok(None);
        };

        let answer = async |side: &'s Side, coverage| match (&side.core, &side.baseline) {
            (Some(core), _) => {
                Ok(Some(EitherAnswer::Live(LiveAnswer::ask(core, request, coverage).await?)))
            }
            (None, baseline) => anyhow::Ok(baseline.as_ref().and_then(|it| it.steady_answer(key))),
        };
        let of_old = coverage.filter(|_| self.new.core.is_none());
        let (old, new) = try_join(answer(self.old, of_old), answer(self.new, coverage)).await?;
        if old.is_none() || new.is_none() {
            findings.borrow_mut().counts.varied_when_captured.push(request.name.clone());
        }
        Ok(old.zip(new))
    }

    /// Asks each live side again, and records how its answers differ from its `first`.
    async fn record_variation(
        &self,
        request: &DiffRequest<'_>,
        first: [&EitherAnswer<'_>; 2],
        findings: &RefCell<AnswerFindings>,
    ) -> Result<()> {
        let are_both_live = self.old.core.is_some() && self.new.core.is_some();
        let sides = [(self.old, VariedSide::Old), (self.new, VariedSide::New)];
        for ((side, name), first) in sides.into_iter().zip(first) {
            let Some(core) = &side.core else { continue };
            for _ in 0..REPEATS {
                let again = EitherAnswer::Live(LiveAnswer::ask(core, request, None).await?);
                let changes = match are_both_live {
                    true => first.changes_to(&again, request, self.shows_text),
                    false => first.stored_changes_to(&again, request),
                };
                findings.borrow_mut().changes.add_variation(request, name, changes);
            }
        }
        Ok(())
    }

    /// Goes through the stored answers that no live Core was asked for.
    fn compare_remaining_stored(&self, findings: &mut AnswerFindings) {
        let (Some(old), Some(new)) = (&self.old.baseline, &self.new.baseline) else { return };
        findings.changes.old_sentences.extend(&old.sentences);
        let mut remaining =
            Vec::from_iter(old.answers.iter().filter(|it| !findings.looked_up.contains(it.0)));
        remaining.sort_by_key(|(_, answer)| &answer.case);
        for (key, stored) in remaining {
            let name = stored.case.clone();
            if !new.answers.contains_key(key) {
                findings.counts.only_old.push(name);
            } else if let Some((was, is)) = old.steady_answer(*key).zip(new.steady_answer(*key)) {
                let operation = stored.operation.as_deref().map(Operation::from_id);
                let call = CoreCall { operation, ..CoreCall::default() };
                let request = DiffRequest { name, call, case: None, is_own: false };
                findings.add(&request, &was, &is);
                findings.changes.add(&request, was.stored_changes_to(&is, &request));
            } else {
                findings.counts.varied_when_captured.push(name);
            }
        }
        let is_alone = |key| !findings.looked_up.contains(key) && !old.answers.contains_key(key);
        let only_new = new.answers.iter().filter(|(key, _)| is_alone(key));
        findings.counts.only_new.extend(only_new.map(|(_, answer)| answer.case.clone()));
    }
}
