//! Handing Core its document a little at a time.

use std::time::Duration;

use process_boundary::Child;
use tokio::time::sleep;

/// More than a pipe holds: once it is written, Core is known to be reading.
pub(super) static PRIMER: [u8; 131_072] = [b' '; _];

/// On a busy host a pause lasts until our next turn on a core, while Core's deadline runs. So there
/// are only a few, however long the document is.
const MAX_PAUSES: usize = 32;
const PAUSE: Duration = Duration::from_millis(1);

/// Sends `document` a byte at a time, for as long as Core takes it.
pub(super) async fn trickle(child: &mut Child, document: &[u8]) {
    if !child.send(&PRIMER).await {
        return;
    }
    let mut cuts = cuts(document).peekable();
    for (at, byte) in document.iter().enumerate() {
        if cuts.next_if_eq(&at).is_some() {
            sleep(PAUSE).await;
        }
        if !child.send(&[*byte]).await {
            return;
        }
    }
}

/// Where to pause, since Core may otherwise find many bytes in one read: inside characters, and
/// halfway.
fn cuts(document: &[u8]) -> impl Iterator<Item = usize> {
    let is_cut = |at: &usize| matches!(document[*at], 0x80..=0xbf) || *at == document.len() / 2;
    (0..document.len()).filter(is_cut).take(MAX_PAUSES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cuts_are_inside_characters_and_halfway_and_few() {
        assert_eq!(Vec::from_iter(cuts("é plain €".as_bytes())), [1, 6, 10, 11]);
        assert_eq!(cuts("é".repeat(1_000).as_bytes()).count(), MAX_PAUSES);
    }
}
