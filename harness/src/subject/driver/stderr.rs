//! A [`StderrLog`] is what the harness keeps of a driver's stderr, however long that is.

use std::collections::BTreeSet;

use memchr::memmem;

use crate::text::excerpt;

/// How many bytes are kept of each end. No private text is longer.
const KEPT_BYTES: usize = 16 << 10;
/// How many lines of each end are shown. Some runtimes put the cause of a crash first, and some last.
const SHOWN_LINES: usize = 4;

/// Both ends of the stream, and which private texts were anywhere in it.
#[derive(Default)]
pub(super) struct StderrLog {
    head: Vec<u8>,
    /// The last bytes that were written, which may include those of `head`.
    tail: Vec<u8>,
    length: usize,
    private: Vec<String>,
    pub(super) found: BTreeSet<String>,
}

impl StderrLog {
    pub(super) fn watching_for(private: Vec<String>) -> Self {
        Self { private, ..Self::default() }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.length += bytes.len();
        self.head.extend(bytes.iter().take(KEPT_BYTES - self.head.len()));
        self.tail.extend(bytes);
        let found =
            self.private.iter().filter(|it| memmem::find(&self.tail, it.as_bytes()).is_some());
        self.found.extend(found.cloned());
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
    }

    /// The first and last lines, joined into one.
    pub(super) fn summary(&self) -> String {
        let after_head =
            &self.tail[self.tail.len().saturating_sub(self.length - self.head.len())..];
        let text = String::from_utf8_lossy(&[&self.head, after_head].concat()).into_owned();
        let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()));
        let (first, rest) = lines.split_at(lines.len().min(SHOWN_LINES));
        let shown = first.iter().chain(&rest[rest.len().saturating_sub(SHOWN_LINES)..]);
        Vec::from_iter(shown.map(|line| excerpt(line))).join(" | ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_text_is_found_after_any_amount_of_output_and_across_reads() {
        let mut log = StderrLog::watching_for(vec!["resume".into(), "absent".into()]);
        log.push(b"first\n");
        (0..64).for_each(|_| log.push(&b"x\n".repeat(32_768)));
        [&b"a res"[..], b"ume\n"].into_iter().for_each(|bytes| log.push(bytes));
        assert_eq!(log.found, ["resume".to_owned()].into());
        assert_eq!(log.summary(), "first | x | x | x | x | x | x | a resume");
    }

    #[test]
    fn a_short_log_is_shown_once() {
        let mut log = StderrLog::default();
        log.push(b"one\n\n two\n");
        assert_eq!(log.summary(), "one | two");
    }
}
