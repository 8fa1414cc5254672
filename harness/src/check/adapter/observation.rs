//! An [`Observation`] is all that running a case showed, as a plain value.

use std::{
    collections::BTreeSet,
    ops::{Deref, Range},
    path::PathBuf,
    time::Duration,
};

use career_matrix::Release;
use fake_career::{
    Variables,
    journal::{Digest, Event, Process},
};

use super::plan::{PlannedCall, Purpose};
use crate::{
    model::Moment,
    protocol::{self, AdapterError, ErrorCode, Invoke},
    subject::driver::{CallAnswer, DriverFault},
};

#[derive(Default)]
pub(super) struct Observation {
    pub(super) stage: StageFacts,
    /// The calls that were sent, in order.
    pub(super) calls: Vec<ObservedCall>,
    /// The runs of fakes, in the order that they started.
    pub(super) runs: Vec<FakeRun>,
    /// Fakes that were still running when they had to be gone.
    pub(super) survivors: Vec<Process>,
    /// Fakes that had exited, and that their parent never waited for.
    pub(super) zombies: Vec<Process>,
    /// For each repeat that leaked: its rounds after the first, and the descriptors that they added.
    pub(super) descriptor_leaks: Vec<(usize, usize)>,
    /// Files in which the canary was seen at some time.
    pub(super) files_with_canary: BTreeSet<PathBuf>,
    /// Folders in which a file was made or removed during the main call, if the case watches them.
    pub(super) touched_folders: Vec<&'static str>,
    pub(super) listener_was_contacted: bool,
    /// The private texts that a driver wrote to its stderr.
    pub(super) logged: BTreeSet<String>,
    /// The last lines of the drivers' stderr, with documents withheld.
    pub(super) driver_stderr: Vec<String>,
    pub(super) driver_fault: Option<DriverFault>,
    pub(super) timeline: Vec<Moment>,
}

/// What the judge must know of the stage.
#[derive(Default)]
pub(super) struct StageFacts {
    pub(super) root: PathBuf,
    pub(super) release: Release,
    pub(super) variables: Variables,
    /// The adapter's environment at the end.
    pub(super) env: protocol::Variables,
    pub(super) node: Option<PathBuf>,
    pub(super) time_scale: f64,
}

pub(super) struct ObservedCall {
    pub(super) plan: PlannedCall,
    pub(super) ending: CallEnding,
    /// The places in [`Observation::runs`] of the runs that started while it was open.
    pub(super) window: Range<usize>,
    /// How long the driver and adapter took to read the call and start its first child, unless the
    /// call was cancelled. A timeout need not cover that time.
    pub(super) start_delay: Duration,
}

/// `after` counts from when the call was sent, or from when it was cancelled.
pub(super) enum CallEnding {
    /// The case ended before the answer was due.
    Open,
    Answered {
        answer: CallAnswer,
        after: Duration,
    },
    Hung {
        after: Duration,
    },
}

/// One run of a fake, with what it read from stdin.
pub(super) struct FakeRun {
    pub(super) process: Process,
    pub(super) stdin: Vec<u8>,
    /// The start of what it printed, if it read a document.
    pub(super) stdout: Vec<u8>,
}

impl Observation {
    /// Whether the case could not go on, because the driver broke down or a call hung.
    pub(super) fn is_cut_short(&self) -> bool {
        self.driver_fault.is_some()
            || self.calls.iter().any(|call| matches!(call.ending, CallEnding::Hung { .. }))
    }

    pub(super) fn call(&self, purpose: Purpose) -> Option<&ObservedCall> {
        self.calls.iter().find(|call| call.plan.purpose == purpose)
    }

    /// The runs that started while `call` was open.
    pub(super) fn runs_during(&self, call: &ObservedCall) -> &[FakeRun] {
        &self.runs[call.window.start..call.window.end.min(self.runs.len())]
    }

    /// The runs of Core that were made for `call`, and not for a call that overlapped it.
    pub(super) fn runs_for(&self, call: &ObservedCall) -> Vec<&FakeRun> {
        let Invoke { operation, schema_id, .. } = &call.plan.invoke;
        let has_operation = |run: &&FakeRun| run.operation().is_some_and(|it| it.id() == operation);
        // An adapter may keep the catalog and bundles that its probe has read.
        let probes = self.runs.iter().filter(has_operation).filter(|run| {
            run.is_probe() && schema_id.as_ref().is_none_or(|id| run.start.argv.contains(id))
        });
        let operations =
            self.runs_during(call).iter().filter(has_operation).filter(|run| !run.is_probe());
        let mut runs = Vec::from_iter(probes.chain(operations));
        if runs.iter().any(|run| run.read_document_of(call)) {
            runs.retain(|run| run.read_document_of(call));
        } else {
            runs.retain(|run| !self.calls.iter().any(|other| run.read_document_of(other)));
        }
        runs
    }
}

impl ObservedCall {
    pub(super) fn answer(&self) -> Option<&CallAnswer> {
        if let CallEnding::Answered { answer, .. } = &self.ending { Some(answer) } else { None }
    }

    pub(super) fn error(&self) -> Option<&AdapterError> {
        self.answer()?.as_ref().err()
    }

    /// Whether the adapter says that it stopped the call, so that its child may have done anything.
    pub(super) fn was_stopped(&self) -> bool {
        self.error().is_some_and(|it| matches!(it.code, ErrorCode::Timeout | ErrorCode::Cancelled))
    }

    /// How long the answer took after the first child started, or after the cancellation.
    pub(super) fn took_to_stop(&self) -> Option<Duration> {
        Some(self.took()?.saturating_sub(self.start_delay))
    }

    /// How long the answer took, if one came.
    pub(super) fn took(&self) -> Option<Duration> {
        if let CallEnding::Answered { after, .. } = self.ending { Some(after) } else { None }
    }
}

impl FakeRun {
    pub(super) fn read_document_of(&self, call: &ObservedCall) -> bool {
        self.has_read() && call.plan.document() == Some(&self.stdin)
    }

    /// All that it printed, if the journal has kept that.
    pub(super) fn whole_stdout(&self) -> Option<&[u8]> {
        (self.output()?.0.bytes == self.stdout.len()).then_some(&self.stdout)
    }

    /// Its stdout and the start of its stderr, if it got as far as exiting by itself.
    pub(super) fn output(&self) -> Option<(&Digest, &str)> {
        self.events.iter().find_map(|event| match event {
            Event::Exit { stdout, stderr, .. } => Some((stdout, stderr.as_str())),
            _ => None,
        })
    }
}

impl Deref for FakeRun {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}
