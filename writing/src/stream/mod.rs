//! Pi's stdout, judged as it arrives.
//!
//! [`Transcript`] cuts the bytes into lines, `event` gives each line a type, `lifecycle` checks
//! that they come in the order of one successful turn, and `reply` picks the answer out of the final
//! message. Only the current line is kept, and `json` reads it without building a tree.

mod event;
mod hash;
mod json;
mod lifecycle;
mod reply;

use std::ops::ControlFlow;

use self::{event::Event, lifecycle::Lifecycle};
use crate::{Code, Error};

const MALFORMED: Error = Code::Protocol.because("Pi wrote a line that is not a well-formed event.");

/// Follows the output of `pi --mode json`, and yields an answer only from one successful turn.
///
/// It keeps one line at a time, however long: the caller bounds the stream.
pub struct Transcript<'a> {
    line: Vec<u8>,
    lifecycle: Result<Lifecycle<'a>, Error>,
}

impl<'a> Transcript<'a> {
    /// Expects a turn in which the Codex model `model` answers exactly `prompt`.
    pub fn new(prompt: &'a str, model: &'a str) -> Self {
        Self { line: Vec::new(), lifecycle: Ok(Lifecycle::new(prompt, model)) }
    }

    /// Also expects a system message before the user's, as newer releases of Pi report. It must hold
    /// `system_prompt`, and no other instructions or tools.
    #[must_use]
    pub fn with_system_message(mut self, system_prompt: &'a str) -> Self {
        if let Ok(lifecycle) = &mut self.lifecycle {
            lifecycle.system_prompt = Some(system_prompt);
        }
        self
    }

    /// Takes the next bytes, cut anywhere. Breaks at the first fault, which [`finish`] then gives.
    ///
    /// [`finish`]: Self::finish
    pub fn feed(&mut self, bytes: &[u8]) -> ControlFlow<()> {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let Ok(lifecycle) = &mut self.lifecycle else { break };
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                if let Err(fault) = Event::parse(&self.line).and_then(|e| lifecycle.advance(e)) {
                    self.lifecycle = Err(fault);
                }
                self.line.clear();
            }
        }
        if self.lifecycle.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// The answer, now that the stream has ended.
    pub fn finish(self) -> Result<String, Error> {
        let lifecycle = self.lifecycle?;
        Code::Protocol.unless(self.line.is_empty(), "Pi's output ended inside a line.")?;
        lifecycle.finish()
    }
}
