use std::{
    fs::{self, File},
    io::{self, Write},
    time::{SystemTime, UNIX_EPOCH},
};

use super::{Entry, Event, Journal, PendingFault, Start};

/// Appends one fake's events to the journal. While it exists, the fake counts as alive.
pub(crate) struct Writer {
    pub(crate) journal: Journal,
    id: String,
    events: File,
    _lock: File,
}

impl Writer {
    pub(crate) fn start(journal: Journal, start: Start) -> io::Result<Self> {
        // Not `create_dir_all`: a fake that starts late must not recreate a removed stage.
        let _ = fs::create_dir(journal.folder());
        let id = format!("{}-{}", start.pid, now());
        let lock = File::create(journal.lock_file(&id))?;
        lock.lock()?;
        let events = File::options().append(true).create(true).open(journal.events_file())?;
        let writer = Self { journal, id, events, _lock: lock };
        writer.append(Event::Start(start))?;
        Ok(writer)
    }

    pub(crate) fn append(&self, event: Event) -> io::Result<()> {
        let mut line = serde_json::to_vec(&Entry { process: self.id.clone(), at: now(), event })?;
        line.push(b'\n');
        // One write to a file opened for appending, so that fakes cannot interleave.
        (&self.events).write_all(&line)
    }

    /// Takes the pending fault for `trigger`, if there is one. Only one run can rename its file.
    pub(crate) fn claim_fault(&self, trigger: &str) -> io::Result<Option<PendingFault>> {
        let claimed = self.journal.folder().join(format!("{}.claimed", self.id));
        if fs::rename(self.journal.fault_file(trigger), &claimed).is_err() {
            return Ok(None);
        }
        Ok(Some(serde_json::from_slice(&fs::read(claimed)?)?))
    }

    pub(crate) fn keep_stdout(&self, bytes: &[u8]) -> io::Result<()> {
        let kept = &bytes[..bytes.len().min(Journal::KEPT_STDOUT_BYTES)];
        fs::write(self.journal.stdout_file(&self.id), kept)
    }

    pub(crate) fn append_stdin(&self, bytes: &[u8]) -> io::Result<()> {
        fs::write(self.journal.stdin_file(&self.id), bytes)?;
        self.append(Event::Stdin(bytes.len()))
    }
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as u64)
}
