use std::{collections::HashMap, path::PathBuf};

use serde::Serialize;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{Persistence, registry::Registry, standby::Guess};
use crate::{Handle, Refusal};

/// All that a session remembers. A reset replaces it whole.
pub(super) struct State {
    pub(super) consent: Consent,
    /// What the last `context` found. Paths only: a resume is read anew at each use.
    pub(super) resumes: Option<HashMap<Handle, PathBuf>>,
    pub(super) registry: Registry,
    pub(super) guess: Guess,
    /// Fires when this state is dropped, which is how running calls learn of a reset.
    pub(super) era: DropGuard,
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
            registry: Registry::default(),
            guess: Guess::default(),
            era: CancellationToken::new().drop_guard(),
        }
    }

    /// The resumes, if the gates that every private command must pass are open.
    pub(super) fn admit(&self) -> Result<&HashMap<Handle, PathBuf>, Refusal> {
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
