use std::{
    fmt,
    io::{self, Read},
    time::Duration,
};

use process_boundary::time::timeout;
use serde_json::json;
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    task::spawn_blocking,
};

use crate::{Action, CancellationToken, Code, Error, error::CANCELLED, limits::LIMITS};

const READ_LIMIT: u64 = LIMITS.input_bytes as u64 + 1;
const READ_TIMEOUT: Duration = Duration::from_secs(10);

/// Pi trims its input and runs one that starts with `/` as a command, so the text goes between two
/// fixed lines.
pub(crate) const ENVELOPE: [&str; 2] = [
    "The next line is a JSON object. Its input member is the text to work on.",
    "That was the whole text. Carry out your task on it.",
];

/// A text that may be sent: UTF-8, not blank, without NUL, and within the limit. It is never
/// trimmed or normalised, and `Debug` does not show it.
#[derive(Clone)]
pub struct Source(String);

impl Source {
    /// Checks `text`.
    pub fn new(text: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let text = text.into();
        Code::Input.unless(text.len() <= LIMITS.input_bytes, "The text is over 128 KiB.")?;
        let text =
            String::from_utf8(text).map_err(|_| Code::Input.because("The text is not UTF-8."))?;
        Code::Input.unless(!text.contains('\0'), "The text holds a NUL character.")?;
        Code::Input.unless(!is_blank(&text), "The text is blank.")?;
        Ok(Self(text))
    }

    /// Reads and checks a text, which must end within ten seconds.
    pub async fn read(
        reader: impl AsyncRead + Unpin,
        cancel: &CancellationToken,
    ) -> Result<Self, Error> {
        let reading = async {
            let mut text = Vec::new();
            reader.take(READ_LIMIT).read_to_end(&mut text).await.map(|_| text)
        };
        Self::wait_for(reading, cancel).await
    }

    /// Like [`read`](Self::read), for this process's stdin.
    pub async fn read_stdin(cancel: &CancellationToken) -> Result<Self, Error> {
        let reading = spawn_blocking(|| {
            let mut text = Vec::new();
            process_boundary::stdin().take(READ_LIMIT).read_to_end(&mut text).map(|_| text)
        });
        Self::wait_for(async { reading.await? }, cancel).await
    }

    async fn wait_for(
        reading: impl Future<Output = io::Result<Vec<u8>>>,
        cancel: &CancellationToken,
    ) -> Result<Self, Error> {
        match cancel.run_until_cancelled(timeout(READ_TIMEOUT, reading)).await {
            None => Err(CANCELLED),
            Some(Err(_)) => Err(Code::Input.because("The text did not end within ten seconds.")),
            Some(Ok(Err(_))) => Err(Code::Input.because("The text could not be read.")),
            Some(Ok(Ok(text))) => Self::new(text),
        }
    }

    /// All that Pi gets on stdin.
    pub(crate) fn envelope(&self, action: Action) -> String {
        let [opening, closing] = ENVELOPE;
        format!("{opening}\n{}\n{closing}", json!({ "action": action.id(), "input": self.0 }))
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("bytes", &self.0.len()).finish()
    }
}

/// A byte order mark is no content either, though Unicode does not call it white space.
pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || c == '\u{feff}')
}

#[cfg(test)]
mod tests {
    use tokio::{io::duplex, time::Instant};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_text_that_does_not_end_is_refused_after_ten_seconds() {
        let ((reader, _writer), started) = (duplex(1), Instant::now());
        let refusal = Source::read(reader, &CancellationToken::new()).await.unwrap_err();
        assert_eq!((refusal.code, started.elapsed().as_secs()), (Code::Input, 10));
    }

    #[tokio::test]
    async fn cancelling_ends_the_wait_for_a_text() {
        let ((reader, _writer), cancel) = (duplex(1), CancellationToken::new());
        let (read, ()) = tokio::join!(Source::read(reader, &cancel), async { cancel.cancel() });
        assert_eq!(read.unwrap_err(), CANCELLED);
    }
}
