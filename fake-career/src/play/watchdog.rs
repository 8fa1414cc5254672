use std::{
    io, process,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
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
#[derive(Clone, Default)]
pub(super) struct Watchdog {
    caught: Arc<AtomicBool>,
    journalled: Arc<AtomicBool>,
}

impl Watchdog {
    pub(super) fn start(writer: Arc<Writer>, lifetime: Duration) -> io::Result<Self> {
        let watchdog = Self::default();
        let Self { caught, journalled } = watchdog.clone();
        let born = Instant::now();
        thread::Builder::new().spawn(move || {
            loop {
                thread::sleep(PATROL);
                if caught.swap(false, SeqCst) {
                    journalled.store(writer.note(Event::Signal(Signal::Term)).is_ok(), SeqCst);
                }
                if born.elapsed() > lifetime || writer.journal.has_ended() {
                    process::exit(BROKEN);
                }
            }
        })?;
        Ok(watchdog)
    }

    pub(super) fn catch_polite_stop(&self) -> io::Result<()> {
        signal_hook::flag::register(os::POLITE_STOP, self.caught.clone()).map(drop)
    }

    pub(super) fn saw_polite_stop(&self) -> bool {
        self.journalled.load(SeqCst)
    }
}
