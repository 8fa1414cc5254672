use std::{io, thread, time::Duration};

use crate::{
    Stream,
    journal::{Digest, Event},
    output::send,
};

/// No adapter keeps more of stderr than this.
const JOURNALLED_STDERR_BYTES: usize = 16_384;

/// The fake's stdout and stderr, and all that it has sent on them.
pub(super) struct OutputStreams {
    pub(super) stdout: Vec<u8>,
    stderr: Vec<u8>,
    /// The most bytes to write at a time.
    pub(super) chunk_bytes: usize,
}

impl OutputStreams {
    pub(super) fn new() -> Self {
        Self { stdout: Vec::new(), stderr: Vec::new(), chunk_bytes: usize::MAX }
    }

    pub(super) fn write(&mut self, stream: Stream, mut bytes: Vec<u8>) -> io::Result<()> {
        for (index, chunk) in bytes.chunks(self.chunk_bytes).enumerate() {
            if index > 0 {
                // Gives the reader time to take the last chunk by itself.
                thread::sleep(Duration::from_millis(1));
            }
            write_to(stream, chunk)?;
        }
        let sent = if stream == Stream::Stderr { &mut self.stderr } else { &mut self.stdout };
        if sent.is_empty() {
            *sent = bytes;
        } else {
            sent.append(&mut bytes);
        }
        Ok(())
    }

    /// Writes until the reader has gone, or twice the largest ceiling has been written. The bound
    /// keeps an adapter that has no ceiling from using up the machine's memory.
    pub(super) fn flood(stream: Stream) {
        let _ = (0..1_024).try_for_each(|_| write_to(stream, &[b' '; 65_536]));
    }

    /// The journal's entry for a fake that exits now.
    pub(super) fn exit(&self, status: i32) -> Event {
        let stderr = &self.stderr[..self.stderr.len().min(JOURNALLED_STDERR_BYTES)];
        let stderr = String::from_utf8_lossy(stderr).into_owned();
        Event::Exit { status, stdout: Digest::of(&self.stdout), stderr }
    }
}

fn write_to(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    if stream == Stream::Stderr { send(io::stderr(), bytes) } else { send(io::stdout(), bytes) }
}
