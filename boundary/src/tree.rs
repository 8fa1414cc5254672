use std::{io, process::ExitStatus, time::Duration};

use crate::{
    os,
    time::{sleep, timeout},
};

/// No system tells us when a group is empty, so a stop looks: often at first, and then less so.
const FIRST_POLL: Duration = Duration::from_millis(1);
const LAST_POLL: Duration = Duration::from_millis(16);

/// How long killed processes get to vanish. One that is stuck in the kernel must not hold up
/// the caller.
const VANISH: Duration = Duration::from_millis(500);

/// A child and its descendants. Dropping it kills them all at once, with or without a runtime.
pub struct Tree {
    group: os::Group,
    /// Once the tree is gone its id may be anyone's, so it is never signalled again. Whatever reaps
    /// the child therefore looks at once, however long the caller then keeps this.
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

    /// Sends SIGTERM to the child alone, as a careless host would. Returns whether it was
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
        let obeyed = self.group.ask_to_end() && self.goes_within(grace).await;
        if !obeyed {
            self.group.kill();
            self.goes_within(VANISH).await;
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
