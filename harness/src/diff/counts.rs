//! [`AnswerCounts`] says which requests the two sides both answered.

use serde::Serialize;

/// How far the two sides were asked the same things.
#[derive(Debug, Default, Serialize)]
pub(super) struct AnswerCounts {
    /// How many requests both answered.
    pub compared: usize,
    /// The names of the requests that only the old side has an answer to.
    pub only_old: Vec<String>,
    /// The names of the requests that only the new side has an answer to.
    pub only_new: Vec<String>,
    /// The names of the requests whose stored answer varied when it was captured.
    pub varied_when_captured: Vec<String>,
}
