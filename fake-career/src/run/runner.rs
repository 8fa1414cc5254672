use std::{
    fs,
    io::{self, Read},
    mem,
    sync::Arc,
    thread,
    time::Duration,
};

use super::{Invocation, descendant, streams::OutputStreams, watchdog::Watchdog};
use crate::{
    Action, Bytes, Edit, ProcessOutput, Stream,
    journal::{Event, POLL, Writer},
    os,
};

/// Carries out the actions of one run of the fake.
pub(super) struct ScriptRunner {
    invocation: Invocation,
    writer: Arc<Writer>,
    watchdog: Watchdog,
    /// All that was read from stdin. It is `None` until reading has ended.
    stdin: Option<Vec<u8>>,
    /// The answer to send. It is computed on first use, since that means reading the document.
    unsent: Option<ProcessOutput>,
    streams: OutputStreams,
}

impl ScriptRunner {
    pub(super) fn new(invocation: Invocation) -> io::Result<Self> {
        os::keep_streams_from_children();
        let writer = Arc::new(invocation.start()?);
        let lifetime = Duration::from_secs(invocation.script.lifetime_seconds);
        let watchdog = Watchdog::new(writer.clone(), lifetime);
        Ok(Self {
            invocation,
            writer,
            watchdog,
            stdin: None,
            unsent: None,
            streams: OutputStreams::new(),
        })
    }

    /// Returns the exit status.
    pub(super) fn run(mut self) -> io::Result<i32> {
        let status = self.follow_script().inspect_err(|error| {
            let _ = self.writer.append(Event::Broken(error.to_string()));
        });
        self.watchdog.stop();
        status
    }

    fn follow_script(&mut self) -> io::Result<i32> {
        let actions = self.invocation.actions(&self.writer)?;
        if !actions.is_empty() || self.invocation.may_block() {
            self.watchdog.start()?;
        }
        actions.iter().try_for_each(|action| self.perform_action(action))?;
        self.read_document()?;
        let ProcessOutput { stdout, stderr, .. } = self.answer()?;
        if stdout.len().max(stderr.len()) > os::PIPE_BYTES {
            self.watchdog.start()?;
        }
        if self.stdin.is_none() {
            // Core would not read this, but the journal should show that it was offered.
            self.read(os::bytes_waiting_on_stdin(), usize::MAX)?;
        }
        let status = self.flush()?;
        if self.stdin.as_ref().is_some_and(|read| !read.is_empty()) {
            self.writer.keep_stdout(&self.streams.stdout)?;
        }
        self.writer.append(self.streams.exit(status))?;
        Ok(status)
    }

    fn perform_action(&mut self, action: &Action) -> io::Result<()> {
        match action {
            Action::ReadStdin => self.read(u64::MAX, usize::MAX)?,
            Action::SipStdin(bytes) => self.read(u64::MAX, *bytes)?,
            Action::ReadOnly(bytes) => self.read(*bytes, usize::MAX)?,
            Action::Close(stream) => {
                if *stream == Stream::Stdin {
                    self.stdin.get_or_insert_default();
                }
                os::close(*stream)?;
            }
            Action::Answer(reply) => {
                let (stdout, stderr) = (self.render(&reply.stdout), self.render(&reply.stderr));
                self.unsent = Some(ProcessOutput { stdout, stderr, exit: reply.exit });
            }
            Action::Stdout(bytes) => self.answer()?.stdout = self.render(bytes),
            Action::Stderr(bytes) => self.answer()?.stderr = self.render(bytes),
            Action::Exit(status) => self.answer()?.exit = *status,
            Action::Edit(edit) => self.edit(edit, |answer| &mut answer.stdout)?,
            Action::EditStderr(edit) => self.edit(edit, |answer| &mut answer.stderr)?,
            Action::Chunks(bytes) => self.streams.chunk_bytes = (*bytes).max(1),
            Action::Flush => drop(self.flush()?),
            Action::Write(bytes) => drop(self.streams.write(Stream::Stdout, self.render(bytes))),
            Action::WriteStderr(bytes) => {
                drop(self.streams.write(Stream::Stderr, self.render(bytes)));
            }
            Action::Flood(stream) => {
                OutputStreams::flood(*stream);
                self.hang()?;
            }
            Action::Sleep(milliseconds) => {
                let scale = self.invocation.script.time_scale.clamp(1.0, 100.0);
                thread::sleep(Duration::from_millis(*milliseconds).mul_f64(scale));
            }
            Action::Hang => self.hang()?,
            Action::WaitFor(gate) => self.wait_until(|| self.writer.journal.is_open(gate))?,
            Action::IgnoreSigterm => self.watchdog.catch_polite_stop()?,
            Action::AwaitSigterm => {
                self.watchdog.catch_polite_stop()?;
                self.wait_until(|| self.watchdog.saw_polite_stop())?;
            }
            Action::Die(signal) => os::die(*signal)?,
            Action::Spawn(child) => {
                descendant::spawn(child, &self.invocation, &self.writer.journal)?;
            }
            Action::Litter(name) => fs::write(name, "")?,
            Action::BeginInstall => {
                let mark = self.invocation.half_written_marker();
                fs::create_dir_all(mark.with_file_name(""))?;
                if fs::File::create_new(mark).is_err() {
                    self.unsent = Some(ProcessOutput::failure("npm error ENOTEMPTY"));
                }
            }
            Action::EndInstall if self.answer()?.exit == 0 => {
                fs::remove_file(self.invocation.half_written_marker())?;
            }
            Action::EndInstall => {}
        }
        Ok(())
    }

    /// Reads stdin for the first and last time: up to `limit` bytes, `chunk_bytes` at a time.
    fn read(&mut self, limit: u64, chunk_bytes: usize) -> io::Result<()> {
        if self.stdin.is_none() {
            let mut stdin = os::unbuffered_stdin()?.take(limit);
            let mut bytes = Vec::new();
            while stdin.by_ref().take(chunk_bytes as u64).read_to_end(&mut bytes)? > 0 {}
            if !bytes.is_empty() {
                self.writer.append_stdin(&bytes)?;
                self.invocation.script.variables.set("stdin", String::from_utf8_lossy(&bytes));
            }
            self.stdin = Some(bytes);
        }
        Ok(())
    }

    fn read_document(&mut self) -> io::Result<()> {
        self.invocation.stdin_limit().map_or(Ok(()), |limit| self.read(limit, usize::MAX))
    }

    fn answer(&mut self) -> io::Result<&mut ProcessOutput> {
        let answer = match self.unsent.take() {
            Some(answer) => answer,
            None => {
                self.read_document()?;
                self.invocation.honest_answer(self.stdin.as_deref().unwrap_or_default())?
            }
        };
        Ok(self.unsent.insert(answer))
    }

    fn render(&self, bytes: &Bytes) -> Vec<u8> {
        bytes.render(&self.invocation.script.variables)
    }

    fn edit(
        &mut self,
        edit: &Edit,
        stream: fn(&mut ProcessOutput) -> &mut Vec<u8>,
    ) -> io::Result<()> {
        let variables = self.invocation.script.variables.clone();
        edit.apply(stream(self.answer()?), &variables).map_err(io::Error::other)
    }

    /// Sends what is unsent, and returns the exit status that goes with it.
    fn flush(&mut self) -> io::Result<i32> {
        let answer = self.answer()?;
        let (stdout, stderr) = (mem::take(&mut answer.stdout), mem::take(&mut answer.stderr));
        if self.streams.write(Stream::Stdout, stdout).is_err() {
            self.unsent = Some(self.invocation.answer_to_closed_stdout());
            return self.flush();
        }
        let _ = self.streams.write(Stream::Stderr, stderr);
        Ok(self.answer()?.exit)
    }

    fn wait_until(&self, done: impl Fn() -> bool) -> io::Result<()> {
        self.writer.append(Event::Waiting)?;
        while !done() {
            thread::sleep(POLL);
        }
        Ok(())
    }

    /// Only a signal or the watchdog ends this.
    fn hang(&self) -> io::Result<()> {
        self.writer.append(Event::Waiting)?;
        loop {
            thread::park();
        }
    }
}
