//! The unusual ways to hand Core its document.

use std::{io, time::Duration};

use process_boundary::{
    Child, Ending, Outcome as Output, Pipes, Stop,
    time::{sleep, timeout},
};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

/// More spaces than a pipe holds. Once they are written, Core is known to be reading.
pub(crate) static PIPE_FILLER: [u8; 131_072] = [b' '; _];

/// On a busy host a pause lasts until our next turn on a core, while Core's deadline runs. So there
/// are only a few, however long the document is.
const MAX_PAUSES: usize = 32;
const PAUSE: Duration = Duration::from_millis(1);

/// Sends `document` a byte at a time, for as long as Core takes it.
pub(super) async fn send_bytewise(child: &mut Child, document: &[u8]) {
    if !child.send(&PIPE_FILLER).await {
        return;
    }
    let mut cuts = pause_offsets(document).peekable();
    for (at, byte) in document.iter().enumerate() {
        if cuts.next_if_eq(&at).is_some() {
            sleep(PAUSE).await;
        }
        if !child.send(&[*byte]).await {
            return;
        }
    }
}

/// The places to pause at, which are inside characters and halfway. Without a pause Core may find
/// many bytes in one read.
fn pause_offsets(document: &[u8]) -> impl Iterator<Item = usize> {
    let is_cut = |at: &usize| matches!(document[*at], 0x80..=0xbf) || *at == document.len() / 2;
    (0..document.len()).filter(is_cut).take(MAX_PAUSES)
}

/// Runs `child` with its stdout closed before it has its document.
pub(super) async fn run_with_stdout_closed(
    child: Child,
    document: &[u8],
    limit: Duration,
    max_stderr_bytes: usize,
) -> io::Result<Output> {
    let (mut tree, Pipes { mut stdin, stdout, stderr: diagnostics }) = child.into_parts();
    drop(stdout);
    let (mut stderr, mut input_delivered) = (Vec::new(), false);
    let exchange = async {
        input_delivered = stdin.write_all(document).await.is_ok();
        drop(stdin);
        diagnostics.take(max_stderr_bytes as u64).read_to_end(&mut stderr).await?;
        tree.wait().await.map(Ending::from)
    };
    let ending = timeout(limit, exchange).await.unwrap_or(Ok(Ending::Stopped(Stop::TimedOut)))?;
    Ok(Output { ending, stdout: Vec::new(), stderr, input_delivered, stragglers: false })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cuts_are_inside_characters_and_halfway_and_few() {
        assert_eq!(Vec::from_iter(pause_offsets("é plain €".as_bytes())), [1, 6, 10, 11]);
        assert_eq!(pause_offsets("é".repeat(1_000).as_bytes()).count(), MAX_PAUSES);
    }
}
