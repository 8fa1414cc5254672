//! [`AnswerFindings`] adds up how the answers of the two sides differ.

use std::collections::BTreeSet;

use super::{
    answer::{ChangeTally, EitherAnswer},
    counts::AnswerCounts,
    digest::Digest,
    effect::EffectTally,
    request::DiffRequest,
};

/// All that the answers have shown so far.
#[derive(Default)]
pub(super) struct AnswerFindings {
    pub counts: AnswerCounts,
    pub changes: ChangeTally,
    pub effect: EffectTally,
    /// The requests that have been looked for in a baseline.
    pub looked_up: BTreeSet<Digest>,
}

impl AnswerFindings {
    pub(super) fn add(
        &mut self,
        request: &DiffRequest<'_>,
        old: &EitherAnswer<'_>,
        new: &EitherAnswer<'_>,
    ) {
        self.counts.compared += 1;
        if let EitherAnswer::Live(old) = old {
            self.changes.old_sentences.extend(&old.sentences);
        }
        if let Some((old, new)) = old.conclusion().zip(new.conclusion()) {
            self.effect.add(request, old, new);
        }
    }
}
