//! [`Group`] is a child with its own process group, and the ways to end both.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::bug::Bug;
use crate::cancel::POLL_INTERVAL;
use crate::error::{Code, Result};
use crate::os;

const GRACE_PERIOD: Duration = Duration::from_millis(250);

/// How long killed descendants get to go. One that nobody reaps stays in the group for ever.
const KILL_WAIT: Duration = Duration::from_millis(50);

pub(super) struct Group {
    pub(super) leader: Child,
}

impl Group {
    pub(super) fn start(command: &mut Command) -> Result<Self> {
        let leader = command.process_group(0).spawn().map_err(|error| spawn_failure(&error))?;
        Ok(Self { leader })
    }

    pub(super) fn leader_status(&mut self) -> Option<ExitStatus> {
        self.leader.try_wait().ok().flatten()
    }

    /// Asks every member to end, and kills those that are left after the grace period.
    ///
    /// `meanwhile` runs often during that period.
    pub(super) fn stop(&mut self, meanwhile: impl FnMut()) {
        let mut grace = GRACE_PERIOD;
        if Bug::LongGracePeriod.is_on() {
            grace = Duration::from_secs(2);
        }
        os::signal_group(&self.leader, libc::SIGTERM);
        if !self.empties_within(grace, meanwhile) {
            self.kill();
        }
    }

    /// Kills every member, and waits for them to go.
    pub(super) fn kill(&mut self) {
        let had_members = os::signal_group(&self.leader, libc::SIGKILL);
        if Bug::ZombieAfterForcedStop.is_on() {
            return sleep(POLL_INTERVAL);
        }
        // The leader may have moved to another group. Both calls do nothing once it is reaped.
        let _ = self.leader.kill();
        let _ = self.leader.wait();
        if had_members {
            self.empties_within(KILL_WAIT, || {});
        }
    }

    fn empties_within(&mut self, limit: Duration, mut meanwhile: impl FnMut()) -> bool {
        let started = Instant::now();
        while self.leader_status().is_none() || os::signal_group(&self.leader, 0) {
            if Bug::NoForcedStopOnceChildEnds.is_on() && self.leader_status().is_some() {
                break;
            }
            if started.elapsed() >= limit {
                return false;
            }
            meanwhile();
            sleep(POLL_INTERVAL);
        }
        true
    }
}

fn spawn_failure(error: &io::Error) -> Code {
    match error.raw_os_error() {
        Some(libc::ENOENT | libc::ENOTDIR | libc::ENAMETOOLONG) => Code::MissingExecutable,
        Some(libc::EACCES | libc::EPERM | libc::ENOEXEC | libc::ETXTBSY | libc::ELOOP) => {
            Code::ExecutableUnavailable
        }
        _ => Code::ProcessFailure,
    }
}
