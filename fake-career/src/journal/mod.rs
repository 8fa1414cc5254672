//! What the fakes of one stage saw and did.
//!
//! A journal is a folder. Every fake appends to its `events.jsonl`, which therefore has their true order,
//! and holds a lock on a file of its own for as long as it lives. Unlike a process id, a lock
//! cannot be mistaken for another process's.

mod entry;
mod process;
mod writer;

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

pub(crate) use self::writer::Writer;
pub use self::{
    entry::{Digest, Entry, Event, Kind, NpmSettings, PendingFault, Start},
    process::Process,
};

/// The pause between two reads by anything that waits for the journal to change.
pub const POLL: Duration = Duration::from_millis(2);

/// A journal, for reading.
#[derive(Clone, Debug)]
pub struct Journal {
    folder: PathBuf,
}

impl Journal {
    const KEPT_STDOUT_BYTES: usize = 256 << 10;

    /// The journal kept in `folder`.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Its folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Every entry so far, in order.
    pub fn entries(&self) -> io::Result<Vec<Entry>> {
        self.entries_after(&mut 0)
    }

    /// The entries after the first `offset` bytes of the journal. It moves `offset` past them.
    pub fn entries_after(&self, offset: &mut u64) -> io::Result<Vec<Entry>> {
        let mut file = match File::open(self.events_file()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            file => file?,
        };
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(*offset))?;
        file.read_to_end(&mut bytes)?;
        // A fake may be writing a line now, or may have been killed halfway through one.
        bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1));
        *offset += bytes.len() as u64;
        let lines = bytes.split(|byte| *byte == b'\n');
        Ok(lines.filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    /// Every fake so far, in the order that they started.
    pub fn processes(&self) -> io::Result<Vec<Process>> {
        let mut processes = Vec::new();
        Process::apply_entries(&mut processes, self.entries()?);
        Ok(processes)
    }

    /// The first fake that is `wanted`, as soon as there is one. This blocks, and gives up only
    /// after a time that no working machine needs.
    pub fn wait_for(&self, wanted: impl Fn(&Process) -> bool) -> io::Result<Process> {
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            match self.processes()?.into_iter().find(&wanted) {
                Some(process) => return Ok(process),
                None if Instant::now() < deadline => thread::sleep(POLL),
                None => return Err(io::ErrorKind::TimedOut.into()),
            }
        }
    }

    /// The fakes that are running now.
    pub fn survivors(&self) -> io::Result<Vec<Process>> {
        Ok(self.processes()?.into_iter().filter(|process| self.is_alive(process)).collect())
    }

    /// The bytes that `process` read from its stdin.
    pub fn stdin(&self, process: &Process) -> Vec<u8> {
        fs::read(self.stdin_file(&process.id)).unwrap_or_default()
    }

    /// The first 256 KiB that `process` printed, if it read a document and exited by itself.
    pub fn stdout(&self, process: &Process) -> Vec<u8> {
        fs::read(self.stdout_file(&process.id)).unwrap_or_default()
    }

    /// Whether `process` is running now.
    pub fn is_alive(&self, process: &Process) -> bool {
        is_locked(&self.lock_file(&process.id))
    }

    /// Lets every fake that waits for this gate, now or later, go on.
    pub fn open_gate(&self, name: &str) -> io::Result<()> {
        fs::write(self.gate_file(name), "")
    }

    /// Tells every fake to exit, now and from now on, and gives them a moment to do so.
    pub fn end_all(&self) {
        let files =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|file| file.path());
        let locks: Vec<_> =
            files.filter(|file| file.extension() == Some("lock".as_ref())).collect();
        let deadline = Instant::now() + Duration::from_secs(5);
        while locks.iter().any(|lock| is_locked(lock)) && Instant::now() < deadline {
            // It may fail on a full disk. Removing the folder ends them too.
            let _ = fs::write(self.end_file(), "");
            thread::sleep(POLL);
        }
    }

    pub(crate) fn is_open(&self, gate: &str) -> bool {
        self.gate_file(gate).exists()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.end_file().exists() || !self.folder.exists()
    }

    /// Counts a run of `what`, from 1, across processes.
    pub(crate) fn count_run(&self, what: &str) -> io::Result<u32> {
        let mut turn = 1;
        loop {
            match File::create_new(self.folder.join(format!("{}.{turn}.turn", hex::encode(what)))) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => turn += 1,
                created => return created.map(|_| turn),
            }
        }
    }

    /// The file of its entries, one a line.
    pub fn events_file(&self) -> PathBuf {
        self.folder.join("events.jsonl")
    }

    fn end_file(&self) -> PathBuf {
        self.folder.join("end")
    }

    fn lock_file(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.lock"))
    }

    fn stdout_file(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.stdout"))
    }

    fn stdin_file(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.stdin"))
    }

    /// The file in which a [`PendingFault`] waits, as JSON, for a run that matches `trigger`.
    pub fn fault_file(&self, trigger: &str) -> PathBuf {
        self.folder.join(format!("{}.fault", hex::encode(trigger)))
    }

    /// The file whose presence opens this gate.
    pub fn gate_file(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.gate"))
    }
}

fn is_locked(path: &Path) -> bool {
    File::open(path)
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
