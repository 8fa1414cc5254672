use std::io;

use crate::{CancellationToken, os};

/// A token that fires when this process is asked to end: SIGINT, SIGTERM or SIGHUP, or their
/// Windows console equivalents.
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
