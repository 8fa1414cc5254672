//! [`Pipes`] moves a child's stdin, stdout and stderr without blocking.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::process::{Child, ExitStatus};
use std::time::Duration;
use std::{mem, thread};

use super::Output;
use crate::bug::Bug;
use crate::cancel::POLL_INTERVAL;
use crate::os;

const CHUNK_BYTES: usize = 65_536;

/// More than any ceiling. It keeps a bug that ignores a ceiling from using up the machine's memory.
const MAX_KEPT_BYTES: usize = 64 << 20;

/// The pause between looks at a child that has closed its pipes, and so is likely to be exiting.
const EXIT_POLL_INTERVAL: Duration = Duration::from_micros(500);

pub(super) struct Pipes<'a> {
    stdin: Feed<'a>,
    pub(super) stdout: Capture,
    pub(super) stderr: Capture,
}

impl<'a> Pipes<'a> {
    pub(super) fn take(child: &mut Child, input: &'a [u8]) -> Self {
        let pipe = child.stdin.take().map(nonblocking);
        let unsent = if pipe.is_some() { input } else { &[] };
        let stdout = Capture::new(child.stdout.take().map(nonblocking));
        let stderr = Capture::new(child.stderr.take().map(nonblocking));
        if Bug::DescriptorLeak.is_on() {
            mem::forget(stderr.pipe.as_ref().map(File::try_clone));
        }
        Self { stdin: Feed { pipe, unsent }, stdout, stderr }
    }

    /// Takes one step on each pipe, and says whether any output came.
    pub(super) fn transfer(&mut self) -> bool {
        self.stdin.write();
        self.stdout.read() | self.stderr.read()
    }

    /// Reads and drops some output, so that a child that is being stopped can still write.
    pub(super) fn discard_output(&mut self) {
        for capture in [&mut self.stdout, &mut self.stderr] {
            capture.read();
            capture.bytes.clear();
        }
    }

    /// Waits briefly for a pipe to be ready.
    pub(super) fn wait(&self) {
        let outputs = [&self.stdout.pipe, &self.stderr.pipe];
        let readable: Vec<_> = outputs.into_iter().flatten().map(File::as_raw_fd).collect();
        let writable = self.stdin.pipe.as_ref().map(File::as_raw_fd);
        if readable.is_empty() && writable.is_none() {
            thread::sleep(EXIT_POLL_INTERVAL);
        } else {
            os::wait_for_pipes(&readable, writable, POLL_INTERVAL);
        }
    }

    pub(super) fn output_has_ended(&self) -> bool {
        self.stdout.pipe.is_none() && self.stderr.pipe.is_none()
    }

    pub(super) fn into_output(self, status: ExitStatus) -> Output {
        let took_whole_input = self.stdin.unsent.is_empty();
        Output { status, stdout: self.stdout.bytes, stderr: self.stderr.bytes, took_whole_input }
    }
}

/// The child's stdin, which is closed once all is sent or a write fails.
struct Feed<'a> {
    pipe: Option<File>,
    unsent: &'a [u8],
}

impl Feed<'_> {
    fn write(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        match pipe.write(self.unsent) {
            Ok(count) => self.unsent = &self.unsent[count..],
            Err(error) if is_temporary(error.kind()) => {}
            Err(_) => self.pipe = None,
        }
        if self.unsent.is_empty() {
            self.pipe = None;
        }
    }
}

/// The child's stdout or stderr.
pub(super) struct Capture {
    pipe: Option<File>,
    pub(super) bytes: Vec<u8>,
    pub(super) received: usize,
}

impl Capture {
    fn new(pipe: Option<File>) -> Self {
        Self { pipe, bytes: Vec::new(), received: 0 }
    }

    /// Reads at most one chunk, and says whether there was one.
    fn read(&mut self) -> bool {
        let Some(pipe) = &mut self.pipe else { return false };
        let mut buffer = [0; CHUNK_BYTES];
        match pipe.read(&mut buffer) {
            Ok(count @ 1..) => {
                self.keep(&buffer[..count]);
                return true;
            }
            Err(error) if is_temporary(error.kind()) => {}
            Ok(0) | Err(_) => self.pipe = None,
        }
        false
    }

    fn keep(&mut self, chunk: &[u8]) {
        self.received += chunk.len();
        if self.received <= MAX_KEPT_BYTES {
            self.bytes.extend_from_slice(chunk);
        }
    }
}

fn nonblocking(pipe: impl Into<OwnedFd>) -> File {
    let pipe = File::from(pipe.into());
    os::set_nonblocking(&pipe);
    pipe
}

fn is_temporary(error: ErrorKind) -> bool {
    matches!(error, ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
