//! A [`StandbySlot`] starts the likely next call's process while the model is still thinking.

use career_adapter::{Career, Operation, Standby};
use tokio_util::task::AbortOnDropHandle;

/// Holds at most one waiting process. Dropping this ends it.
#[derive(Default)]
pub(super) struct StandbySlot {
    last_run: Option<Operation>,
    waiting: Option<(Operation, Starting)>,
}

/// Gives `None` if the start failed. The call itself will then meet the same error and report it.
pub(super) type Starting = AbortOnDropHandle<Option<Standby>>;

impl StandbySlot {
    /// Starts a process for the call that is likely to follow `ran`, which is `None` for `context`.
    pub(super) fn prepare(&mut self, career: &Career, ran: Option<Operation>, has_vacancy: bool) {
        let next = likely_next(self.last_run.as_ref(), ran.as_ref(), has_vacancy);
        self.last_run = ran;
        if self.waiting.as_ref().is_none_or(|(operation, _)| *operation != next) {
            let (career, operation) = (career.clone(), next.clone());
            let starting = tokio::spawn(async move { career.start_ahead(operation).await.ok() });
            self.waiting = Some((next, AbortOnDropHandle::new(starting)));
        }
    }

    pub(super) fn take(&mut self, wanted: &Operation) -> Option<Starting> {
        self.waiting.take_if(|(operation, _)| operation == wanted).map(|(_, starting)| starting)
    }
}

/// Gives the next step of the skill's workflow. An operation that has just run twice is expected
/// again, as when the model analyzes one resume after another.
fn likely_next(
    before: Option<&Operation>,
    ran: Option<&Operation>,
    has_vacancy: bool,
) -> Operation {
    match ran {
        Some(repeated) if ran == before => repeated.clone(),
        Some(Operation::JobNormalize) => Operation::JobMatch,
        Some(Operation::ResumeAnalyze) if has_vacancy => Operation::JobMatch,
        Some(Operation::ResumeAnalyze) => Operation::ResumeSuggestionsReview,
        Some(Operation::ResumeSuggestionsReview) => Operation::ResumeReplacementsReview,
        Some(Operation::JobMatch) => Operation::ResumeVariantReview,
        Some(Operation::ResumeVariantReview) => Operation::ResumeVariantMaterialize,
        _ => Operation::ResumeAnalyze,
    }
}
