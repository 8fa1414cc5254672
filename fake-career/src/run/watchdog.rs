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

const CHECK_INTERVAL: Duration = Duration::from_millis(5);

/// Ends the fake when its time or its stage is over, and journals polite stops, whatever the main
/// thread is stuck in.
///
/// Its thread is started only on demand. Most fakes are probes that cannot get stuck, and a thread would be
/// a tenth of their cost.
pub(super) struct Watchdog {
    writer: Arc<Writer>,
    lifetime: Duration,
    caught: Arc<AtomicBool>,
    journalled: Arc<AtomicBool>,
    running: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Watchdog {
    pub(super) fn new(writer: Arc<Writer>, lifetime: Duration) -> Self {
        let (caught, journalled) = Default::default();
        Self { writer, lifetime, caught, journalled, running: None }
    }

    /// Starts the thread. Call this before anything that may block.
    pub(super) fn start(&mut self) -> io::Result<()> {
        if self.running.is_some() {
            return Ok(());
        }
        let (caught, journalled) = (self.caught.clone(), self.journalled.clone());
        let (writer, lifetime, started) = (self.writer.clone(), self.lifetime, Instant::now());
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            while stopped.recv_timeout(CHECK_INTERVAL) == Err(Timeout) {
                if caught.swap(false, SeqCst) {
                    journalled.store(writer.append(Event::Signal(Signal::Term)).is_ok(), SeqCst);
                }
                if started.elapsed() > lifetime || writer.journal.has_ended() {
                    process::exit(BROKEN);
                }
            }
        })?;
        self.running = Some((stop, thread));
        Ok(())
    }

    /// Ends the thread before the process does. Windows would kill it wherever it stood, and one
    /// that held a lock could leave the exit hanging.
    pub(super) fn stop(self) {
        if let Some((stop, thread)) = self.running {
            drop(stop);
            let _ = thread.join();
        }
    }

    pub(super) fn catch_polite_stop(&self) -> io::Result<()> {
        signal_hook::flag::register(os::POLITE_STOP, self.caught.clone()).map(drop)
    }

    pub(super) fn saw_polite_stop(&self) -> bool {
        self.journalled.load(SeqCst)
    }
}
