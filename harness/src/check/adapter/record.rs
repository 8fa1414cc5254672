use std::{
    io,
    time::{Duration, SystemTime},
};

use career_cases::adapter::Codes;
use fake_career::journal::Process;
use tokio::time::Instant;

use super::Scene;
use crate::{
    protocol::{AdapterError, Invoke},
    subject::driver::{Answer, DriverFault},
};

/// All that a case's run left to judge.
pub(super) struct Record {
    pub(super) scene: Scene,
    pub(super) exchanges: Vec<Exchange>,
    /// What the journal showed while the driver was still running.
    pub(super) processes: Vec<Process>,
    /// The ids of those that ran only to warm a route or as the control.
    pub(super) uncounted: Vec<String>,
    pub(super) survivors: Vec<Process>,
    pub(super) driver_stderr: String,
    pub(super) driver_fault: Option<DriverFault>,
    pub(super) notes: Vec<(SystemTime, String)>,
}

/// One call.
pub(super) struct Exchange {
    pub(super) name: String,
    pub(super) invoke: Invoke,
    /// What a call other than the case's own must give.
    pub(super) error: Codes,
    pub(super) outcome: Outcome,
    pub(super) host: usize,
    /// When it was sent, or cancelled.
    pub(super) since: Instant,
    pub(super) deadline: Instant,
}

pub(super) enum Outcome {
    Open,
    Answered { answer: Answer, after: Duration },
    Hung { after: Duration },
}

impl Record {
    pub(super) fn new(scene: Scene) -> Self {
        Self {
            scene,
            exchanges: Vec::new(),
            processes: Vec::new(),
            uncounted: Vec::new(),
            survivors: Vec::new(),
            driver_stderr: String::new(),
            driver_fault: None,
            notes: Vec::new(),
        }
    }

    /// Adds to the harness's own part in the timeline.
    pub(super) fn note(&mut self, what: String) {
        self.notes.push((SystemTime::now(), what));
    }

    /// The fakes that the journal shows now.
    pub(super) fn journalled(&self) -> io::Result<Vec<Process>> {
        self.scene.stage.journal().processes()
    }

    /// Whether every call got its answer.
    pub(super) fn is_whole(&self) -> bool {
        self.exchanges.iter().all(|exchange| matches!(exchange.outcome, Outcome::Answered { .. }))
    }

    pub(super) fn errors(&self) -> impl Iterator<Item = &AdapterError> {
        self.exchanges.iter().filter_map(|exchange| match &exchange.outcome {
            Outcome::Answered { answer, .. } => answer.as_ref().err(),
            Outcome::Open | Outcome::Hung { .. } => None,
        })
    }
}
