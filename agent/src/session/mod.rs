//! One conversation's use of Core.
//!
//! A command passes its gates in a fixed order (consent, context, handle, vacancy, payload), calls
//! Core, and builds its whole reply. Only then does it touch the [`state`], in one step that fails
//! if there was a reset meanwhile. So a call that fails or is dropped leaves no trace.

mod arguments;
mod commands;
mod registry;
mod reply;
mod settings;
mod standby;
mod state;

use std::sync::{Mutex, MutexGuard, PoisonError};

use career_adapter::Career;
use serde_json::Value;

pub(crate) use arguments::Arguments;
use commands::Call;
pub use settings::{Application, Persistence, Settings};
use state::{Consent, State};

use crate::{Error, Refusal, Tool, raw};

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
    pub async fn call(&self, tool: Tool, arguments: Value) -> Result<String, Error> {
        let request = match tool {
            Tool::Run => return self.run(arguments).await,
            Tool::Discover => raw::discover(arguments),
            Tool::Resume => raw::resume(arguments),
            Tool::Job => raw::job(arguments),
        };
        Ok(self.career.call(request?).await?.into_string())
    }

    /// Answers a call of `career_run`.
    pub async fn run(&self, arguments: Value) -> Result<String, Error> {
        let arguments = Arguments::parse(arguments)?;
        let call = Call::begin(self);
        let answer = call.era.run_until_cancelled(call.answer(arguments)).await;
        answer.unwrap_or(Err(Refusal::SessionChanged.into()))
    }

    /// Forgets consent and every handle, as a host should for a new conversation or branch.
    ///
    /// Each `career_run` call that is still running ends its Core and gives `session_changed`.
    pub fn reset(&self) {
        *self.state() = State::new(Consent::at_start(self.settings.persistence));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        // Every change of the state is whole after any statement.
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
