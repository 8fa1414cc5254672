//! [`Job`] runs one child, from its start until no member of its process group is left.
//!
//! One thread moves all three pipes without blocking, and between steps looks at the ceilings, the
//! deadline and the cancellation.

mod group;
mod pipes;

use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use self::group::Group;
use self::pipes::Pipes;
use crate::bug::{Bug, history};
use crate::cancel::Cancel;
use crate::error::{Code, Result};
use crate::os;
use crate::request::Mode;

const STDERR_CEILING: usize = 16_384;

/// Why a child is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Probe,
    Operation(Mode),
    Npm,
}

impl Purpose {
    fn stdout_ceiling(self) -> usize {
        match self {
            Self::Operation(Mode::Raw) => 1_048_576,
            Self::Operation(Mode::Managed) | Self::Probe => 33_554_432,
            Self::Npm => 8_192,
        }
    }
}

pub(crate) struct Job<'a> {
    purpose: Purpose,
    pub(crate) command: Command,
    pub(crate) input: &'a [u8],
    pub(crate) timeout: Option<Duration>,
}

/// What a child did, if it ended by itself.
pub(crate) struct Output {
    pub(crate) status: ExitStatus,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
    pub(crate) took_whole_input: bool,
}

impl Job<'_> {
    /// A job with no input and no timeout.
    pub(crate) fn new(purpose: Purpose, mut command: Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { purpose, command, input: &[], timeout: None }
    }

    pub(crate) fn run(mut self, cancel: &Cancel) -> Result<Output> {
        if cancel.is_set() {
            return Err(Code::Cancelled.into());
        }
        let mut group = Group::start(&mut self.command)?;
        let mut pipes = Pipes::take(&mut group.leader, self.input);
        let is_operation = matches!(self.purpose, Purpose::Operation(_));
        if Bug::StoppedOutputStaysInBuffer.is_on() && is_operation {
            pipes.stdout.bytes = history::take("stdout").unwrap_or_default();
        }

        let reason = match self.watch(&mut group, &mut pipes, cancel) {
            Ok(status) => return self.finish(group, pipes, status),
            Err(reason) => reason,
        };

        if Bug::StoppedOutputStaysInBuffer.is_on() && is_operation {
            history::remember("stdout", pipes.stdout.bytes.clone());
        }
        if Bug::NpmStopSparesDescendants.is_on() && self.purpose == Purpose::Npm {
            let _ = group.leader.kill().and_then(|()| group.leader.wait());
            return Err(reason.into());
        }
        if Bug::CancelSkipsPoliteStop.is_on() && reason == Code::Cancelled {
            group.kill();
            return Err(reason.into());
        }
        if Bug::OverflowNeverForced.is_on()
            && matches!(reason, Code::StdoutOverflow | Code::StderrOverflow)
        {
            os::signal_group(&group.leader, libc::SIGTERM);
            thread::spawn(move || group.leader.wait());
            return Err(reason.into());
        }
        if Bug::CleanExitHidesStop.is_on() {
            group.stop(|| _ = pipes.transfer());
            let status = group.leader_status().filter(ExitStatus::success).ok_or(reason)?;
            return self.finish(group, pipes, status);
        }
        group.stop(|| pipes.discard_output());
        Err(reason.into())
    }

    /// Ends the descendants of a child that has exited, and reads the rest of its output.
    fn finish(&self, mut group: Group, mut pipes: Pipes<'_>, status: ExitStatus) -> Result<Output> {
        group.kill();
        // All that the child wrote is in the pipes by now, so nothing waits for their end.
        while self.overflow(&pipes).is_none() && pipes.transfer() {}
        match self.overflow(&pipes) {
            Some(code) => Err(code.into()),
            None => Ok(pipes.into_output(status)),
        }
    }

    /// Moves the pipes until the child exits, or there is a reason to stop it.
    fn watch(
        &self,
        group: &mut Group,
        pipes: &mut Pipes<'_>,
        cancel: &Cancel,
    ) -> std::result::Result<ExitStatus, Code> {
        let mut started = Instant::now();
        loop {
            let had_output = pipes.transfer();
            if Bug::TimeoutRestartsOnOutput.is_on() && had_output {
                started = Instant::now();
            }
            if Bug::UnboundedWaitAfterPipesClose.is_on() && pipes.output_has_ended() {
                return group.leader.wait().map_err(|_| Code::ProcessFailure);
            }
            if let Some(code) = self.overflow(pipes)
                && !self.ignores_for_now(code)
            {
                return Err(code);
            }
            if cancel.is_set() {
                return Err(Code::Cancelled);
            }
            if let Some(status) = group.leader_status() {
                return Ok(status);
            }
            if self.timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
                return Err(Code::Timeout);
            }
            pipes.wait();
        }
    }

    fn overflow(&self, pipes: &Pipes<'_>) -> Option<Code> {
        if pipes.stdout.received > self.purpose.stdout_ceiling() {
            return Some(Code::StdoutOverflow);
        }
        if Bug::ManagedStderrHasStdoutCeiling.is_on()
            && self.purpose == Purpose::Operation(Mode::Managed)
            && pipes.stderr.received <= self.purpose.stdout_ceiling()
        {
            return None;
        }
        (pipes.stderr.received > STDERR_CEILING).then_some(Code::StderrOverflow)
    }

    /// Whether a bug lets the child run on after this overflow.
    fn ignores_for_now(&self, overflow: Code) -> bool {
        match (self.purpose, overflow) {
            (Purpose::Operation(Mode::Managed), Code::StdoutOverflow) => {
                Bug::ManagedCeilingCheckedLate.is_on()
            }
            (Purpose::Npm, _) => Bug::NpmCeilingsCheckedLate.is_on(),
            _ => false,
        }
    }
}
