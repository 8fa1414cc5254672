//! A [`Session`] is one conversation's use of Core.
//!
//! A command is checked in a fixed order (consent, context, handle, vacancy, payload), calls
//! Core, and builds its whole reply. Only then does it touch the [`state`], in one step that fails
//! if there was a reset meanwhile. So a call that fails or is dropped leaves no trace.

mod call;
mod reply;
mod settings;
mod standby;
mod state;
mod store;

use std::sync::{Mutex, MutexGuard};

use career_adapter::Career;
use serde_json::Value;

use call::RunningCommand;
pub use settings::{Application, Persistence, Settings};
use state::{Consent, State};

use crate::{
    Error, Refusal, Tool,
    arguments::{Arguments, raw},
};

/// The state behind `career_run`: consent, and the results that handles stand for.
///
/// Calls may overlap. Everything is held in memory, and goes when the session is dropped.
pub struct Session {
    career: Career,
    settings: Settings,
    state: Mutex<State>,
}

impl Session {
    /// A session that has started nothing yet.
    pub fn new(career: Career, settings: Settings) -> Self {
        let state = Mutex::new(State::new(Consent::at_start(settings.persistence)));
        Self { career, settings, state }
    }

    /// Answers a model's call of `tool` with one JSON text.
    ///
    /// The call belongs to the conversation as it is now, even if it is first polled after a reset.
    pub fn call(
        &self,
        tool: Tool,
        arguments: Value,
    ) -> impl Future<Output = Result<String, Error>> {
        let Self { career, settings, state } = self;
        let reset_token = self.state().reset_token.token().clone();
        let command = RunningCommand { career, settings, state, reset_token: reset_token.clone() };
        let answer = async move {
            let request = match tool {
                Tool::Run => return command.answer(Arguments::parse(arguments)?).await,
                Tool::Discover => raw::discover(arguments),
                Tool::Resume => raw::resume(arguments),
                Tool::Job => raw::job(arguments),
            };
            Ok(career.call(request?).await?.into_string())
        };
        let answer = reset_token.run_until_cancelled_owned(answer);
        async { answer.await.unwrap_or(Err(Refusal::SessionChanged.into())) }
    }

    /// Answers a call of `career_run`.
    pub fn run(&self, arguments: Value) -> impl Future<Output = Result<String, Error>> {
        self.call(Tool::Run, arguments)
    }

    /// Forgets consent and every handle, as a host should for a new conversation or branch.
    ///
    /// Each call that is still running ends its Core and gives `session_changed`.
    pub fn reset(&self) {
        *self.state() = State::new(Consent::at_start(self.settings.persistence));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        State::lock(&self.state)
    }
}
