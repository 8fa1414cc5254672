use std::sync::{Arc, Mutex, MutexGuard};

use career_adapter::{Career, ErrorCode, Operation};
use tokio_util::sync::CancellationToken;

use super::{
    reply::{Body, ContextView, Reply},
    settings::{Persistence, Settings},
    state::{Consent, State},
    store::StoredResult,
};
use crate::{
    Document, Error, Handle, Refusal,
    arguments::{
        Arguments, Command,
        payload::{ConsentAnswer, DetailRequest, Selection},
    },
    input::Input,
    result::{self, Detail, Summary, VariantReview},
};

/// One command of `career_run`. It can see only the state that it began in.
pub(super) struct RunningCommand<'a> {
    pub(super) career: &'a Career,
    pub(super) settings: &'a Settings,
    pub(super) state: &'a Mutex<State>,
    pub(super) reset_token: CancellationToken,
}

impl<'a> RunningCommand<'a> {
    pub(super) async fn answer(&self, arguments: Arguments) -> Result<String, Error> {
        let command = arguments.command;
        let input = match command {
            Command::Context => return self.context().await,
            Command::Consent => return Ok(self.consent(arguments.answer()?)?),
            Command::Detail => return Ok(self.detail(arguments)?),
            Command::Analyze => Input::analysis(&self.resume(&arguments).await?),
            Command::Match => Input::job_match(&self.resume(&arguments).await?, self.vacancy()?),
            Command::SuggestionReview => {
                Input::suggestion_review(&self.resume(&arguments).await?, &arguments.payload()?)
            }
            Command::ReplacementReview => {
                Input::replacement_review(&self.resume(&arguments).await?, &arguments.payload()?)
            }
            Command::VariantReview => {
                let resume = self.resume(&arguments).await?;
                Input::variant_review(&resume, self.vacancy()?, &arguments.payload()?)
            }
            Command::Materialize => self.materialization(arguments)?,
        };
        self.run_and_store(command, input).await
    }

    /// Needs no Core, so that a user can always withdraw.
    fn consent(&self, answer: ConsentAnswer) -> Result<String, Refusal> {
        let persistence = self.settings.persistence;
        if persistence == Persistence::Transient {
            return Err(Refusal::InvalidRequest("This session is transient. Run context."));
        }
        let mut state = self.state()?;
        let next_action = match answer {
            ConsentAnswer::Approve => {
                state.consent = Consent::Approved;
                "Run context."
            }
            ConsentAnswer::Decline => {
                *state = State::new(Consent::Declined);
                "Stop using this tool. Every handle has been forgotten."
            }
        };
        let body = Body::Consent { persistence, consent: state.consent, next_action };
        Reply::Result { command: Command::Consent, body }.to_json()
    }

    async fn context(&self) -> Result<String, Error> {
        let Self { career, settings, .. } = *self;
        career.ready().await?;
        let consent = self.state()?.consent;
        let reply = |view| {
            let core_version = career.release().version.to_string();
            let persistence = settings.persistence;
            let body = Body::Context { core_version, persistence, consent, view };
            Reply::Result { command: Command::Context, body }.to_json()
        };
        if let Err(why) = consent.check() {
            return Ok(reply(ContextView::withheld(why))?);
        }
        let scan = settings
            .library
            .scan()
            .await
            .map_err(|_| Error::Core(ErrorCode::ProcessFailure.into()))?;
        if scan.notices.iter().any(|notice| notice.cause.is_exhaustion()) {
            return Err(Error::Core(ErrorCode::ProcessFailure.into()));
        }
        let reply = reply(ContextView::of(&scan, settings))?;
        let mut state = self.state()?;
        state.resumes = Some(scan.resumes.into_iter().map(|it| (it.handle, it.path)).collect());
        self.prepare(&mut state, None);
        Ok(reply)
    }

    fn detail(&self, arguments: Arguments) -> Result<String, Refusal> {
        let entry = self.entry(&arguments)?.ok_or(Refusal::ResultNotFound)?;
        let StoredResult { handle, operation, json, .. } = &*entry;
        let part: &DetailRequest = &arguments.payload()?;
        if !part.is_valid() {
            return Err(Command::Detail.bad_payload());
        }
        let detail = Detail::of(operation, json, part)?;
        Reply::Detail { result: handle, operation, part, complete: true, detail }.to_json()
    }

    fn materialization(&self, arguments: Arguments) -> Result<Input, Refusal> {
        let entry = self.entry(&arguments)?.ok_or(Refusal::ReviewNotFound)?;
        let review_input = entry.review_input.as_ref().ok_or(Refusal::ReviewNotFound)?;
        let selection: Selection = arguments.payload()?;
        let review: VariantReview = result::read(&entry.json)?;
        if !selection.selected_change_ids.iter().all(|id| review.retains(id)) {
            return Err(Refusal::SelectionInvalid);
        }
        Ok(Input::materialization(review_input, &selection))
    }

    async fn run_and_store(&self, command: Command, input: Input) -> Result<String, Error> {
        let request = input.request()?;
        let Input { operation, json: sent } = input;
        let starting = self.state()?.standby.take(&operation);
        let standby = match starting {
            Some(starting) => starting.await.ok().flatten(),
            None => None,
        };
        let output = match standby {
            Some(standby) => standby.call(request).await?,
            None => self.career.call(request).await?,
        };
        let json = output.into_string().into_boxed_str();

        let summary = &Summary::of(&operation, &json)?;
        let handle = Handle::random(summary.kind());
        let body = Body::Stored { handle: [(summary.kind().name(), &handle)].into(), summary };
        let reply = Reply::Result { command, body }.to_json()?;

        let review_input = (operation == Operation::ResumeVariantReview).then_some(sent);
        let mut state = self.state()?;
        self.prepare(&mut state, Some(operation.clone()));
        state.store.insert(StoredResult { handle, operation, json, review_input })?;
        Ok(reply)
    }

    fn prepare(&self, state: &mut State, ran: Option<Operation>) {
        let Self { career, settings, .. } = *self;
        if settings.start_ahead {
            state.standby.prepare(career, ran, settings.vacancy.is_some());
        }
    }

    async fn resume(&self, arguments: &Arguments) -> Result<Document, Error> {
        let path = self.state()?.require_context()?.get(&arguments.handle()?).cloned();
        let path = path.ok_or(Refusal::ResumeNotFound)?;
        self.settings.library.resume(&path).await.map_err(|cause| {
            if cause.is_exhaustion() {
                Error::Core(ErrorCode::ProcessFailure.into())
            } else {
                Refusal::ResumeNotFound.into()
            }
        })
    }

    fn vacancy(&self) -> Result<&Document, Refusal> {
        self.settings.vacancy.as_ref().ok_or(Refusal::VacancyNotFound)
    }

    fn entry(&self, arguments: &Arguments) -> Result<Option<Arc<StoredResult>>, Refusal> {
        let state = self.state()?;
        state.require_context()?;
        Ok(state.store.get(&arguments.handle()?))
    }

    /// A reset holds the same lock, so none can come between this check and a change.
    fn state(&self) -> Result<MutexGuard<'a, State>, Refusal> {
        let state = State::lock(self.state);
        if self.reset_token.is_cancelled() { Err(Refusal::SessionChanged) } else { Ok(state) }
    }
}
