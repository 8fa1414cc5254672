//! What a program does to its own process. A library must call none of this.

use std::{
    io,
    sync::{Arc, LazyLock, atomic::AtomicBool},
};

use crate::{CancellationToken, os};

/// Set by the signal handler itself, so that a thread that blocks its runtime can still see it.
pub(crate) static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Undoes what this process may have inherited that would break its children. Call it first in
/// `main`.
///
/// On Unix it stops ignoring `SIGCHLD`, which makes the system discard exit statuses. On Windows it
/// keeps this process's standard streams from its children. Other ignored signals stay ignored, and
/// the umask stays the user's.
pub fn prepare_process() {
    os::prepare_process();
}

/// A token that fires when this process is asked to end: SIGINT, SIGTERM or SIGHUP, or their
/// Windows console equivalents. A signal that is ignored, as under `nohup`, stays ignored.
///
/// A child in a group of its own does not get the terminal's signals, so a command-line program
/// passes this token to its runs. From here on those signals no longer end the process by
/// themselves. Must be called within a Tokio runtime.
pub fn cancel_on_interrupt() -> io::Result<CancellationToken> {
    let interrupt = os::interrupt()?;
    let token = CancellationToken::new();
    let guard = token.clone().drop_guard();
    tokio::spawn(async move {
        interrupt.await;
        drop(guard);
    });
    Ok(token)
}
