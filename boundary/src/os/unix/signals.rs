//! This process's own signal actions.

use std::{ffi::c_int, future::poll_fn, io, mem, ptr, task::Poll};

use libc::{SA_NOCLDWAIT, SIG_DFL, SIG_IGN, SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use tokio::signal::unix::{SignalKind, signal};

use crate::process::INTERRUPTED;

pub(crate) fn prepare_process() {
    if action(SIGCHLD).sa_sigaction == SIG_IGN {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(SIGCHLD, SIG_DFL) };
    }
}

/// Whether the system reaps this process's children at once, so that no wait can get their status.
pub(crate) fn discards_exit_statuses() -> bool {
    let action = action(SIGCHLD);
    action.sa_sigaction == SIG_IGN || action.sa_flags & SA_NOCLDWAIT != 0
}

pub(crate) fn interrupt() -> io::Result<impl Future<Output = ()>> {
    let mut signals = Vec::new();
    for number in [SIGINT, SIGTERM, SIGHUP] {
        if action(number).sa_sigaction != SIG_IGN {
            signals.push(signal(SignalKind::from_raw(number))?);
            signal_hook::flag::register(number, INTERRUPTED.clone())?;
        }
    }
    Ok(poll_fn(move |context| {
        let arrived = signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
        if arrived { Poll::Ready(()) } else { Poll::Pending }
    }))
}

fn action(signal: c_int) -> libc::sigaction {
    // SAFETY: zeroes are a valid action, and with no new action the call only fills in the old one.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &raw mut action);
        action
    }
}
