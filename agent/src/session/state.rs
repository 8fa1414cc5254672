use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use career_adapter::Career;
use serde::Serialize;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{
    settings::{Application, Persistence, Settings},
    standby::StandbySlot,
    store::ResultStore,
};
use crate::{Document, Handle, Refusal};

/// All that a session remembers. A reset keeps only the client and the settings.
pub(super) struct State {
    pub(super) career: Career,
    pub(super) settings: Arc<Settings>,
    pub(super) consent: Consent,
    pub(super) vacancy: Option<Arc<Document>>,
    pub(super) application: Option<Application>,
    /// The paths that the last `context` found. A resume is read anew at each use.
    pub(super) resumes: Option<HashMap<Handle, PathBuf>>,
    pub(super) store: ResultStore,
    pub(super) standby: StandbySlot,
    /// Fires when this state is dropped, which is how running calls learn of a reset.
    pub(super) reset_token: DropGuard,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Consent {
    NotRequired,
    #[serde(rename = "consent_required")]
    Unasked,
    Approved,
    Declined,
}

impl State {
    pub(super) fn new(career: Career, settings: Arc<Settings>) -> Self {
        Self {
            consent: match settings.persistence {
                Persistence::Persistent => Consent::Unasked,
                Persistence::Transient => Consent::NotRequired,
            },
            vacancy: settings.vacancy.clone().map(Arc::new),
            application: settings.application.clone(),
            career,
            settings,
            resumes: None,
            store: ResultStore::default(),
            standby: StandbySlot::default(),
            reset_token: CancellationToken::new().drop_guard(),
        }
    }

    pub(super) fn reset(&mut self) {
        *self = Self::new(self.career.clone(), self.settings.clone());
    }

    /// A decline is also a reset. A transient session needs no answer, and keeps none.
    pub(super) fn set_consent(&mut self, granted: bool) {
        match (self.consent, granted) {
            (Consent::NotRequired, _) => {}
            (_, true) => self.consent = Consent::Approved,
            (_, false) => {
                self.reset();
                self.consent = Consent::Declined;
            }
        }
    }

    pub(super) fn lock(state: &Mutex<Self>) -> MutexGuard<'_, Self> {
        // Nothing that changes the state can panic, so it is never left half changed.
        state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The resumes, if the user has consented and `context` has run.
    pub(super) fn require_context(&self) -> Result<&HashMap<Handle, PathBuf>, Refusal> {
        self.consent.check()?;
        self.resumes.as_ref().ok_or(Refusal::ContextRequired)
    }
}

impl Consent {
    pub(crate) fn check(self) -> Result<(), Refusal> {
        match self {
            Self::NotRequired | Self::Approved => Ok(()),
            Self::Unasked => Err(Refusal::ConsentRequired),
            Self::Declined => Err(Refusal::ConsentDeclined),
        }
    }
}
