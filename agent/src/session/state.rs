use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use serde::Serialize;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{settings::Persistence, standby::StandbySlot, store::ResultStore};
use crate::{Handle, Refusal};

/// All that a session remembers. A reset replaces it whole.
pub(super) struct State {
    pub(super) consent: Consent,
    /// The paths that the last `context` found. A resume is read anew at each use.
    pub(super) resumes: Option<HashMap<Handle, PathBuf>>,
    pub(super) store: ResultStore,
    pub(super) standby: StandbySlot,
    /// Fires when this state is dropped, which is how running calls learn of a reset.
    pub(super) reset_token: DropGuard,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Consent {
    NotRequired,
    #[serde(rename = "consent_required")]
    Unasked,
    Approved,
    Declined,
}

impl State {
    pub(super) fn new(consent: Consent) -> Self {
        Self {
            consent,
            resumes: None,
            store: ResultStore::default(),
            standby: StandbySlot::default(),
            reset_token: CancellationToken::new().drop_guard(),
        }
    }

    pub(super) fn lock(state: &Mutex<Self>) -> MutexGuard<'_, Self> {
        // A panic cannot leave the state half changed, as each change is one statement.
        state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The resumes, if the user has consented and `context` has run.
    pub(super) fn require_context(&self) -> Result<&HashMap<Handle, PathBuf>, Refusal> {
        self.consent.check()?;
        self.resumes.as_ref().ok_or(Refusal::ContextRequired)
    }
}

impl Consent {
    pub(super) fn at_start(persistence: Persistence) -> Self {
        match persistence {
            Persistence::Persistent => Self::Unasked,
            Persistence::Transient => Self::NotRequired,
        }
    }

    pub(super) fn check(self) -> Result<(), Refusal> {
        match self {
            Self::NotRequired | Self::Approved => Ok(()),
            Self::Unasked => Err(Refusal::ConsentRequired),
            Self::Declined => Err(Refusal::ConsentDeclined),
        }
    }
}
