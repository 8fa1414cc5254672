use std::{
    io,
    os::{fd::OwnedFd, unix::process::ExitStatusExt},
    process::ExitStatus,
    thread,
};

use rustix::{
    io::{Errno, retry_on_intr},
    process::{Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, waitid, waitpid},
};
use tokio::io::{Interest, unix::AsyncFd};

use crate::CancellationToken;

/// The child itself. It is waited for without a `SIGCHLD` handler, which is the host's to install.
pub(super) struct Leader {
    pub(super) id: Pid,
    /// Once this is known the id may be another process's.
    status: Option<Result<ExitStatus, Errno>>,
    pidfd: Option<AsyncFd<OwnedFd>>,
    /// Where there is no pidfd, a thread fires this when the child has exited.
    exited: CancellationToken,
}

impl Leader {
    pub(super) fn new(id: Pid) -> Self {
        Self { id, status: None, pidfd: None, exited: CancellationToken::new() }
    }

    /// Arranges for [`wait`](Self::wait) to be woken.
    pub(super) fn watch(&mut self) -> io::Result<()> {
        self.pidfd = open_pidfd(self.id).and_then(|pidfd| {
            // SAFETY: an `OwnedFd` keeps one descriptor open until it is dropped.
            unsafe { AsyncFd::register_with_interest(pidfd, Interest::READABLE) }.ok()
        });
        if self.pidfd.is_none() {
            let (id, exited) = (self.id, self.exited.clone());
            thread::Builder::new().name("child-watch".into()).spawn(move || {
                let leave_unreaped = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
                let _ = retry_on_intr(|| waitid(WaitId::Pid(id), leave_unreaped));
                exited.cancel();
            })?;
        }
        Ok(())
    }

    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        loop {
            if let Some(status) = self.status {
                return Ok(status?);
            }
            match &self.pidfd {
                // A debugger may hold the exit back from us, and the pidfd then fires again.
                Some(pidfd) => pidfd.readable().await?.clear_ready(),
                None => self.exited.cancelled().await,
            }
            if self.is_running() {
                tokio::task::yield_now().await;
            }
        }
    }

    /// Reaps the child if it has exited.
    pub(super) fn is_running(&mut self) -> bool {
        if self.status.is_none() {
            let reaped = waitpid(Some(self.id), WaitOptions::NOHANG).transpose();
            self.status = reaped.map(|it| it.map(|(_, raw)| ExitStatus::from_raw(raw.as_raw())));
        }
        self.status.is_none()
    }

    /// Returns whether the signal was delivered.
    pub(super) fn signal(&self, signal: Signal) -> bool {
        self.status.is_none() && kill_process(self.id, signal).is_ok()
    }
}

impl Drop for Leader {
    /// Reaps a child that was killed but not waited for, whether or not a runtime is left.
    fn drop(&mut self) {
        if self.is_running() {
            let id = self.id;
            let reap = move || retry_on_intr(|| waitpid(Some(id), WaitOptions::empty()));
            let _ = thread::Builder::new().name("reaper".into()).spawn(reap);
        }
    }
}

#[cfg(target_os = "linux")]
fn open_pidfd(id: Pid) -> Option<OwnedFd> {
    rustix::process::pidfd_open(id, rustix::process::PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn open_pidfd(_: Pid) -> Option<OwnedFd> {
    None
}
