use std::{
    io, process,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::{self, RecvTimeoutError::Timeout, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use super::BROKEN;
use crate::{
    Signal,
    journal::{Event, Writer},
    os,
};

const PATROL: Duration = Duration::from_millis(5);

/// A thread that ends the fake when its time or its stage is over, and journals polite stops,
/// whatever the main thread is stuck in.
pub(super) struct Watchdog {
    caught: Arc<AtomicBool>,
    journalled: Arc<AtomicBool>,
    leash: Sender<()>,
    thread: JoinHandle<()>,
}

impl Watchdog {
    pub(super) fn start(writer: Arc<Writer>, lifetime: Duration) -> io::Result<Self> {
        let (caught, journalled) = <(Arc<AtomicBool>, Arc<AtomicBool>)>::default();
        let shared = (caught.clone(), journalled.clone());
        let (leash, dismissal) = mpsc::channel();
        let born = Instant::now();
        let thread = thread::Builder::new().spawn(move || {
            let (caught, journalled) = shared;
            while dismissal.recv_timeout(PATROL) == Err(Timeout) {
                if caught.swap(false, SeqCst) {
                    journalled.store(writer.note(Event::Signal(Signal::Term)).is_ok(), SeqCst);
                }
                if born.elapsed() > lifetime || writer.journal.has_ended() {
                    process::exit(BROKEN);
                }
            }
        })?;
        Ok(Self { caught, journalled, leash, thread })
    }

    /// Ends the thread before the process does. Windows would kill it wherever it stood, and one
    /// that held a lock could leave the exit hanging.
    pub(super) fn dismiss(self) {
        drop(self.leash);
        let _ = self.thread.join();
    }

    pub(super) fn catch_polite_stop(&self) -> io::Result<()> {
        signal_hook::flag::register(os::POLITE_STOP, self.caught.clone()).map(drop)
    }

    pub(super) fn saw_polite_stop(&self) -> bool {
        self.journalled.load(SeqCst)
    }
}
