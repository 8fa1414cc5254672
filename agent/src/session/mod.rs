//! A [`Session`] is one conversation's use of Core.
//!
//! A command is checked in a fixed order (consent, context, handle, vacancy, payload), calls
//! Core, and builds its whole reply. Only then does it touch the [`state`], in one step that fails
//! if there was a reset meanwhile. So a call that fails or is dropped leaves no trace.

mod call;
mod parts;
mod question;
mod reply;
mod settings;
mod standby;
mod state;
mod store;

use std::sync::{Arc, Mutex, MutexGuard};

use career_adapter::Career;
use serde_json::Value;

use call::RunningCommand;
pub use question::{Question, Step, UserAnswer};
pub use settings::{Application, ApplicationStatus, Persistence, Settings};
use standby::StandbySlot;
use state::State;
#[cfg(feature = "cli")]
pub(crate) use {state::Consent, store::StoredResult};

use crate::{
    Document, Error, Handle, Refusal, Tool,
    arguments::{Arguments, raw},
};

/// The state behind `career_run`: consent, the vacancy, and the results that handles stand for.
///
/// Calls may overlap. Everything is held in memory, and goes when the session is dropped.
pub struct Session {
    /// What `context` calls this session, where one connection carries several.
    pub(crate) handle: Option<Handle>,
    state: Mutex<State>,
}

impl Session {
    /// A session that has started nothing yet.
    pub fn new(career: Career, settings: Settings) -> Self {
        Self { handle: None, state: Mutex::new(State::new(career, settings.into())) }
    }

    /// Answers a model's call of `tool` with one JSON text, for a host that cannot ask its user.
    ///
    /// The call belongs to the conversation as it is now, even if it is first polled after a reset.
    pub fn call(
        &self,
        tool: Tool,
        arguments: Value,
    ) -> impl Future<Output = Result<String, Error>> {
        let step = self.call_or_ask(tool, arguments);
        async {
            match step.await? {
                Step::Reply(reply) => Ok(reply),
                Step::Ask(question) => self.answer(question, UserAnswer::CannotAsk).await,
            }
        }
    }

    /// Answers a call of `career_run`.
    pub fn run(&self, arguments: Value) -> impl Future<Output = Result<String, Error>> {
        self.call(Tool::Run, arguments)
    }

    /// Like [`call`](Self::call), but stops at a [`Question`] where the user has to decide. The
    /// host asks it, and goes on with [`answer`](Self::answer).
    pub fn call_or_ask(
        &self,
        tool: Tool,
        arguments: Value,
    ) -> impl Future<Output = Result<Step, Error>> {
        let command = self.begin();
        // The work is boxed, or each future that a host wraps around it would hold its size again.
        let step = command.reset_token.clone().run_until_cancelled_owned(Box::pin(async move {
            let request = match tool {
                Tool::Run => return command.run(Arguments::parse(arguments)?).await,
                Tool::Discover => raw::parse_discover_arguments(arguments),
                Tool::Resume => raw::parse_resume_arguments(arguments),
                Tool::Job => raw::parse_job_arguments(arguments),
            };
            Ok(Step::Reply(command.career.call(request?).await?.into_string()))
        }));
        async { step.await.unwrap_or(Err(Refusal::SessionChanged.into())) }
    }

    /// Finishes the call of this session that stopped at `question`.
    pub async fn answer(&self, question: Question, answer: UserAnswer) -> Result<String, Error> {
        let mut command = self.begin();
        command.reset_token = question.reset_token;
        let reply = command
            .reset_token
            .run_until_cancelled(Box::pin(command.finish(question.subject, answer)));
        reply.await.unwrap_or(Err(Refusal::SessionChanged.into()))
    }

    /// Forgets consent, every handle and any vacancy that was set since the start, as a host
    /// should for a new conversation or branch.
    ///
    /// Each call that is still running ends its Core and gives `session_changed`.
    pub fn reset(&self) {
        self.state().reset();
    }

    /// Takes another client and other settings, and keeps the conversation: its consent, vacancy,
    /// application and results. The model has to run `context` again.
    pub fn reconfigure(&self, career: Career, settings: Settings) {
        let mut state = self.state();
        (state.career, state.settings) = (career, settings.into());
        (state.resumes, state.standby) = (None, StandbySlot::default());
    }

    /// Records the user's answer about consent, which the host asked for or has kept. A refusal
    /// is also a reset.
    pub fn set_consent(&self, granted: bool) {
        self.state().set_consent(granted);
    }

    /// The vacancy that the host or the model set last.
    pub fn vacancy(&self) -> Option<Arc<Document>> {
        self.state().vacancy.clone()
    }

    /// Sets or clears the vacancy. Reviews that were made with another keep theirs.
    pub fn set_vacancy(&self, vacancy: Option<Document>) {
        self.state().vacancy = vacancy.map(Arc::new);
    }

    /// What the user is applying for.
    pub fn application(&self) -> Option<Application> {
        self.state().application.clone()
    }

    /// Sets or clears the application.
    pub fn set_application(&self, application: Option<Application>) {
        self.state().application = application;
    }

    /// Ends the process that waits for the likely next call, if there is one.
    pub fn end_standby(&self) {
        self.state().standby = StandbySlot::default();
    }

    #[cfg(feature = "cli")]
    pub(crate) fn consent(&self) -> Consent {
        self.state().consent
    }

    /// The stored results of `operation`, newest first.
    #[cfg(feature = "cli")]
    pub(crate) fn results(&self, operation: &career_adapter::Operation) -> Vec<Arc<StoredResult>> {
        self.state().store.of(operation)
    }

    /// Materializes the changes that the user chose in a dialog, and gives the command's reply.
    #[cfg(feature = "cli")]
    pub(crate) async fn materialize(
        &self,
        review: &StoredResult,
        selected_change_ids: Vec<String>,
    ) -> Result<String, Error> {
        let selection = crate::arguments::payload::Selection { selected_change_ids };
        self.consent().check()?;
        Box::pin(self.begin().materialize(review, || Ok(selection))).await
    }

    fn begin(&self) -> RunningCommand<'_> {
        RunningCommand::begin(&self.state, self.handle.as_ref())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        State::lock(&self.state)
    }
}
