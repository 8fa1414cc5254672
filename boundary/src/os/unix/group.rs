use std::{io, os::fd::OwnedFd, process, process::ExitStatus};

use rustix::process::{Signal, kill_process_group, test_kill_process_group};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

use super::{leader::Leader, spawn::spawn, zombies::ZombieWatch};
use crate::{Pipes, Program};

/// A child that leads a process group.
///
/// `PR_SET_PDEATHSIG` is not used: it fires when the spawning *thread* ends, and it would force
/// `fork`, whose cost grows with the host's memory, in place of `posix_spawn`.
pub(crate) struct Group {
    leader: Leader,
    zombies: ZombieWatch,
}

impl Group {
    pub(crate) fn spawn(program: &Program) -> io::Result<(Self, Pipes)> {
        let (id, ends) = spawn(program)?;
        let mut group =
            Self { leader: Leader::new(id), zombies: ZombieWatch::new(id.as_raw_pid()) };
        let pipes = group.leader.watch().and_then(|()| register(ends));
        let pipes = pipes.inspect_err(|_| group.kill())?;
        Ok((group, pipes))
    }

    pub(crate) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.leader.wait().await
    }

    pub(crate) fn leader_is_running(&mut self) -> bool {
        self.leader.is_running()
    }

    /// Any error means that there is nobody to signal: macOS gives `EPERM` for a group of zombies.
    pub(crate) fn is_empty(&mut self) -> bool {
        !self.leader_is_running()
            && (test_kill_process_group(self.leader.id).is_err() || self.holds_only_zombies())
    }

    fn holds_only_zombies(&mut self) -> bool {
        let only_zombies = self.zombies.sees_only_zombies();
        if only_zombies {
            // A member may have started, and its parent ended, while `/proc` was being read.
            self.kill();
        }
        only_zombies
    }

    /// Returns whether the request was delivered.
    pub(crate) fn ask_to_end(&mut self) -> bool {
        kill_process_group(self.leader.id, Signal::TERM).is_ok()
    }

    pub(crate) fn terminate_leader(&self) -> bool {
        self.leader.signal(Signal::TERM)
    }

    pub(crate) fn kill(&mut self) {
        let _ = kill_process_group(self.leader.id, Signal::KILL);
        // The leader is ours even if it has moved to another group.
        self.leader.signal(Signal::KILL);
    }
}

fn register([stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<Pipes> {
    Ok(Pipes {
        stdin: ChildStdin::from_std(process::ChildStdin::from(stdin))?,
        stdout: ChildStdout::from_std(process::ChildStdout::from(stdout))?,
        stderr: ChildStderr::from_std(process::ChildStderr::from(stderr))?,
    })
}
