use std::{io, process::ExitStatus, time::Duration};

use crate::{
    os,
    time::{sleep, timeout},
};

/// No system announces that a group is empty, so a stop polls, with pauses that grow between these.
const FIRST_POLL: Duration = Duration::from_millis(1);
const LAST_POLL: Duration = Duration::from_millis(16);

/// How long killed processes get to exit. One that is stuck in the kernel must not hold up
/// the caller.
const KILL_WAIT: Duration = Duration::from_millis(500);

/// A child and its descendants. Dropping it kills them all at once, with or without a runtime.
pub struct Tree {
    group: os::Group,
    /// Once the tree is gone its id may be reused, so it is never signalled again. Every method that
    /// reaps the child therefore updates this at once.
    gone: bool,
}

impl Tree {
    pub(crate) fn new(group: os::Group) -> Self {
        Self { group, gone: false }
    }

    /// Waits for the child itself. Its descendants may still be running.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        let status = self.group.wait().await;
        self.is_gone();
        status
    }

    /// Whether the child itself is still running.
    pub fn is_running(&mut self) -> bool {
        !self.is_gone() && self.group.leader_is_running()
    }

    /// Sends SIGTERM to the child alone, and not to its descendants. Returns whether it was
    /// delivered, which on Windows it never is.
    pub fn terminate_child(&mut self) -> bool {
        self.is_running() && self.group.terminate_leader()
    }

    /// Asks the tree to end, forces it after `grace`, and waits until it has gone.
    ///
    /// Returns whether anything was left to end.
    pub async fn stop(&mut self, grace: Duration) -> bool {
        if self.is_gone() {
            return false;
        }
        let ended = self.group.ask_to_end() && self.goes_within(grace).await;
        if !ended {
            self.group.kill();
            self.goes_within(KILL_WAIT).await;
        }
        true
    }

    /// Ends whatever a child that has exited left behind. Returns whether there was anything.
    pub(crate) async fn sweep(&mut self, grace: Duration) -> bool {
        if os::GROUP_EMPTIES_LATE {
            self.goes_within(grace).await;
        }
        self.stop(grace).await
    }

    fn is_gone(&mut self) -> bool {
        self.gone = self.gone || self.group.is_empty();
        self.gone
    }

    /// Whether the whole tree ends by itself within `limit`.
    pub async fn goes_within(&mut self, limit: Duration) -> bool {
        let gone = async {
            let _ = self.wait().await;
            let mut pause = FIRST_POLL;
            while !self.is_gone() {
                sleep(pause).await;
                pause = LAST_POLL.min(pause * 2);
            }
        };
        timeout(limit, gone).await.is_ok()
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        if !self.gone {
            self.group.kill();
        }
    }
}
