use std::{
    fs,
    io::{self, Read},
    mem,
    process::{Command, Stdio},
    sync::Arc,
    thread,
    time::Duration,
};

use super::{
    part::{DESCENDANT_FLAG, Part},
    watchdog::Watchdog,
};
use crate::{
    Action, Answer, Bytes, Descendant, Edit, Stream,
    answer::send,
    journal::{Digest, Event, POLL, Writer},
    os,
};

/// No adapter keeps more of stderr than this.
const JOURNALLED_STDERR_BYTES: usize = 16_384;

/// Carries out a part's actions.
pub(super) struct Performer {
    part: Part,
    writer: Arc<Writer>,
    watchdog: Watchdog,
    /// What has been read, once reading is over.
    stdin: Option<Vec<u8>>,
    /// Worked out only when it is needed, since that means reading the document.
    unsent: Option<Answer>,
    sent: Answer,
    chunk_bytes: usize,
}

impl Performer {
    pub(super) fn enter(part: Part) -> io::Result<Self> {
        os::keep_streams_from_children();
        let writer = Arc::new(part.start()?);
        let lifetime = Duration::from_secs(part.script.lifetime_seconds);
        let watchdog = Watchdog::start(writer.clone(), lifetime)?;
        let sent = Answer::default();
        Ok(Self {
            part,
            writer,
            watchdog,
            stdin: None,
            unsent: None,
            sent,
            chunk_bytes: usize::MAX,
        })
    }

    /// Returns the exit status.
    pub(super) fn perform(mut self) -> io::Result<i32> {
        let status = self.follow_script().inspect_err(|error| {
            let _ = self.writer.note(Event::Broken(error.to_string()));
        });
        self.watchdog.dismiss();
        status
    }

    fn follow_script(&mut self) -> io::Result<i32> {
        for action in self.part.actions(&self.writer)? {
            self.act(&action)?;
        }
        self.read_document()?;
        self.answer()?;
        if self.stdin.is_none() {
            // Core would not read this, but the journal should show that it was offered.
            self.read(os::bytes_waiting_on_stdin(), usize::MAX)?;
        }
        let status = self.flush()?;
        let stderr = &self.sent.stderr[..self.sent.stderr.len().min(JOURNALLED_STDERR_BYTES)];
        let stderr = String::from_utf8_lossy(stderr).into_owned();
        self.writer.note(Event::Exit { status, stdout: Digest::of(&self.sent.stdout), stderr })?;
        Ok(status)
    }

    fn act(&mut self, action: &Action) -> io::Result<()> {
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
                self.unsent = Some(Answer { stdout, stderr, exit: reply.exit });
            }
            Action::Stdout(bytes) => self.answer()?.stdout = self.render(bytes),
            Action::Stderr(bytes) => self.answer()?.stderr = self.render(bytes),
            Action::Exit(status) => self.answer()?.exit = *status,
            Action::Edit(edit) => self.edit(edit, |answer| &mut answer.stdout)?,
            Action::EditStderr(edit) => self.edit(edit, |answer| &mut answer.stderr)?,
            Action::Chunks(bytes) => self.chunk_bytes = (*bytes).max(1),
            Action::Flush => drop(self.flush()?),
            Action::Write(bytes) => drop(self.write(Stream::Stdout, self.render(bytes))),
            Action::WriteStderr(bytes) => drop(self.write(Stream::Stderr, self.render(bytes))),
            Action::Flood(stream) => {
                while write_to(*stream, &[b' '; 65_536]).is_ok() {}
                self.wait_until(|| false)?;
            }
            Action::Sleep(milliseconds) => thread::sleep(Duration::from_millis(*milliseconds)),
            Action::Hang => self.wait_until(|| false)?,
            Action::WaitFor(gate) => self.wait_until(|| self.writer.journal.is_open(gate))?,
            Action::IgnoreSigterm => self.watchdog.catch_polite_stop()?,
            Action::AwaitSigterm => {
                self.watchdog.catch_polite_stop()?;
                self.wait_until(|| self.watchdog.saw_polite_stop())?;
            }
            Action::Die(signal) => os::die(*signal)?,
            Action::Spawn(descendant) => self.spawn(descendant)?,
            Action::Litter(name) => fs::write(name, "")?,
            Action::BeginInstall => {
                let mark = self.part.install_mark();
                fs::create_dir_all(mark.with_file_name(""))?;
                if fs::File::create_new(mark).is_err() {
                    self.unsent = Some(Answer::failure("npm error ENOTEMPTY"));
                }
            }
            Action::EndInstall if self.answer()?.exit == 0 => {
                fs::remove_file(self.part.install_mark())?;
            }
            Action::EndInstall => {}
        }
        Ok(())
    }

    /// Reads stdin for the first and last time: up to `limit` bytes, `sip` at a time.
    fn read(&mut self, limit: u64, sip: usize) -> io::Result<()> {
        if self.stdin.is_none() {
            let mut stdin = os::unbuffered_stdin()?.take(limit);
            let mut bytes = Vec::new();
            while stdin.by_ref().take(sip as u64).read_to_end(&mut bytes)? > 0 {}
            if !bytes.is_empty() {
                self.writer.note_stdin(&bytes)?;
                self.part.script.variables.set("stdin", String::from_utf8_lossy(&bytes));
            }
            self.stdin = Some(bytes);
        }
        Ok(())
    }

    fn read_document(&mut self) -> io::Result<()> {
        self.part.appetite().map_or(Ok(()), |limit| self.read(limit, usize::MAX))
    }

    fn answer(&mut self) -> io::Result<&mut Answer> {
        let answer = match self.unsent.take() {
            Some(answer) => answer,
            None => {
                self.read_document()?;
                self.part.honest_answer(self.stdin.as_deref().unwrap_or_default())?
            }
        };
        Ok(self.unsent.insert(answer))
    }

    fn render(&self, bytes: &Bytes) -> Vec<u8> {
        bytes.render(&self.part.script.variables)
    }

    fn edit(&mut self, edit: &Edit, stream: fn(&mut Answer) -> &mut Vec<u8>) -> io::Result<()> {
        let variables = self.part.script.variables.clone();
        edit.apply(stream(self.answer()?), &variables).map_err(io::Error::other)
    }

    /// Sends what is unsent, and returns the exit status that goes with it.
    fn flush(&mut self) -> io::Result<i32> {
        let answer = self.answer()?;
        let (stdout, stderr) = (mem::take(&mut answer.stdout), mem::take(&mut answer.stderr));
        if self.write(Stream::Stdout, stdout).is_err() {
            self.unsent = Some(self.part.answer_to_closed_stdout());
            return self.flush();
        }
        let _ = self.write(Stream::Stderr, stderr);
        Ok(self.answer()?.exit)
    }

    fn write(&mut self, stream: Stream, mut bytes: Vec<u8>) -> io::Result<()> {
        for (index, chunk) in bytes.chunks(self.chunk_bytes).enumerate() {
            if index > 0 {
                // Gives the reader time to take the last chunk by itself.
                thread::sleep(Duration::from_millis(1));
            }
            write_to(stream, chunk)?;
        }
        let sent =
            if stream == Stream::Stderr { &mut self.sent.stderr } else { &mut self.sent.stdout };
        if sent.is_empty() {
            *sent = bytes;
        } else {
            sent.append(&mut bytes);
        }
        Ok(())
    }

    fn wait_until(&self, done: impl Fn() -> bool) -> io::Result<()> {
        self.writer.note(Event::Waiting)?;
        while !done() {
            thread::sleep(POLL);
        }
        Ok(())
    }

    fn spawn(&self, descendant: &Descendant) -> io::Result<()> {
        let stdio = |stream| {
            if descendant.holds.contains(&stream) { Stdio::inherit() } else { Stdio::null() }
        };
        let mut command = Command::new(&self.part.executable);
        command.arg(DESCENDANT_FLAG).arg(&self.part.file).arg(serde_json::to_string(descendant)?);
        command
            .stdin(stdio(Stream::Stdin))
            .stdout(stdio(Stream::Stdout))
            .stderr(stdio(Stream::Stderr));
        if descendant.escapes {
            os::leave_the_group(&mut command)?;
        }
        let mut child = command.spawn()?;
        loop {
            let processes = self.writer.journal.processes()?;
            let waiting = processes.iter().any(|it| it.start.pid == child.id() && it.has_waited());
            if waiting || child.try_wait()?.is_some() {
                return Ok(());
            }
            thread::sleep(POLL);
        }
    }
}

fn write_to(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    if stream == Stream::Stderr { send(io::stderr(), bytes) } else { send(io::stdout(), bytes) }
}
