use std::sync::{Arc, MutexGuard};

use career_adapter::{ErrorCode, Operation};
use tokio_util::sync::CancellationToken;

use super::{
    Arguments, Persistence, Session,
    arguments::Command,
    registry::Entry,
    reply::{Body, Reply, View},
    state::{Consent, State},
};
use crate::{
    Document, Error, Handle, Refusal,
    input::Input,
    payload::{Answer, Part, Selection},
    result::{self, Detail, Summary, VariantReview},
};

/// One call of `career_run`. It can see only the state that it began in.
pub(super) struct Call<'a> {
    session: &'a Session,
    pub(super) era: CancellationToken,
}

impl<'a> Call<'a> {
    pub(super) fn begin(session: &'a Session) -> Self {
        Self { session, era: session.state().era.token().clone() }
    }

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
        self.run_and_keep(command, input).await
    }

    /// Needs no Core, so that a user can always withdraw.
    fn consent(&self, answer: Answer) -> Result<String, Refusal> {
        let persistence = self.session.settings.persistence;
        if persistence == Persistence::Transient {
            return Err(Refusal::InvalidRequest("This session is transient. Run context."));
        }
        let mut state = self.session.state();
        let next_action = match answer {
            Answer::Approve => {
                state.consent = Consent::Approved;
                "Run context."
            }
            Answer::Decline => {
                *state = State::new(Consent::Declined);
                "Stop using this tool. Every handle has been forgotten."
            }
        };
        let body = Body::Consent { persistence, consent: state.consent, next_action };
        Reply::Result { command: Command::Consent, body }.to_json()
    }

    async fn context(&self) -> Result<String, Error> {
        let Session { career, settings, .. } = self.session;
        career.ready().await?;
        let consent = self.state()?.consent;
        let reply = |view| {
            let core_version = career.release().version.to_string();
            let persistence = settings.persistence;
            let body = Body::Context { core_version, persistence, consent, view };
            Reply::Result { command: Command::Context, body }.to_json()
        };
        if let Err(why) = consent.check() {
            return Ok(reply(View::withheld(why))?);
        }
        let scan = settings.library.scan().await;
        let reply = reply(View::of(&scan, settings))?;
        let mut state = self.state()?;
        state.resumes = Some(scan.resumes.into_iter().map(|it| (it.handle, it.path)).collect());
        self.prepare(&mut state, None);
        Ok(reply)
    }

    fn detail(&self, arguments: Arguments) -> Result<String, Refusal> {
        let entry = self.entry(&arguments)?.ok_or(Refusal::ResultNotFound)?;
        let Entry { handle, operation, json, .. } = &*entry;
        let part: &Part = &arguments.payload()?;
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

    async fn run_and_keep(&self, command: Command, input: Input) -> Result<String, Error> {
        let request = input.request()?;
        let Input { operation, json: sent } = input;
        let starting = self.state()?.guess.take(&operation);
        let standby = match starting {
            Some(starting) => starting.await.ok().flatten(),
            None => None,
        };
        let output = match standby {
            Some(standby) => standby.call(request).await?,
            None => self.session.career.call(request).await?,
        };
        let json = output.into_string().into_boxed_str();

        let summary = &Summary::of(&operation, &json)?;
        let handle = Handle::random(summary.kind());
        let body = Body::Kept { handle: [(summary.kind().name(), &handle)].into(), summary };
        let reply = Reply::Result { command, body }.to_json()?;

        let review_input = (operation == Operation::ResumeVariantReview).then_some(sent);
        let mut state = self.state()?;
        self.prepare(&mut state, Some(operation.clone()));
        state.registry.insert(Entry { handle, operation, json, review_input })?;
        Ok(reply)
    }

    fn prepare(&self, state: &mut State, ran: Option<Operation>) {
        let Session { career, settings, .. } = self.session;
        if settings.start_ahead {
            state.guess.prepare(career, ran, settings.vacancy.is_some());
        }
    }

    async fn resume(&self, arguments: &Arguments) -> Result<Document, Error> {
        let path = self.state()?.admit()?.get(&arguments.handle()?).cloned();
        let path = path.ok_or(Refusal::ResumeNotFound)?;
        self.session.settings.library.resume(&path).await.map_err(|cause| {
            if cause.is_exhaustion() {
                Error::Core(ErrorCode::ProcessFailure.into())
            } else {
                Refusal::ResumeNotFound.into()
            }
        })
    }

    fn vacancy(&self) -> Result<&Document, Refusal> {
        self.session.settings.vacancy.as_ref().ok_or(Refusal::VacancyNotFound)
    }

    fn entry(&self, arguments: &Arguments) -> Result<Option<Arc<Entry>>, Refusal> {
        let state = self.state()?;
        state.admit()?;
        Ok(state.registry.get(&arguments.handle()?))
    }

    /// A reset holds the same lock, so none can come between this check and a change.
    fn state(&self) -> Result<MutexGuard<'a, State>, Refusal> {
        let state = self.session.state();
        if self.era.is_cancelled() { Err(Refusal::SessionChanged) } else { Ok(state) }
    }
}
