use std::time::Duration;

use serde::Serialize;

const KIB: usize = 1024;
pub(crate) const MIB: usize = 1024 * KIB;

pub(crate) const LIMITS: RunLimits = RunLimits {
    input_bytes: 128 * KIB,
    stream_bytes: 16 * MIB,
    record_bytes: 16 * MIB,
    stderr_bytes: MIB,
    response_bytes: 128 * KIB,
    timeout_ms: 180_000,
};

pub(crate) const MAX_TIMEOUT: Duration = Duration::from_millis(LIMITS.timeout_ms);

/// The most that a run may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunLimits {
    /// The text to send.
    pub input_bytes: usize,
    /// All of Pi's events.
    pub stream_bytes: usize,
    /// One event, which may fill the whole stream.
    pub record_bytes: usize,
    /// Pi's stderr, which is discarded.
    pub stderr_bytes: usize,
    /// The answer.
    pub response_bytes: usize,
    /// The default timeout, and the longest.
    pub timeout_ms: u64,
}
