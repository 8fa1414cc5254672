//! This process's own console events and standard streams.

use std::{
    io::{self, Read, Write},
    os::windows::io::AsRawHandle,
    sync::{
        atomic::Ordering,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use tokio::signal::windows;
use windows_sys::{
    Win32::{
        Foundation::{FALSE, HANDLE_FLAG_INHERIT, SetHandleInformation, TRUE},
        System::Console::SetConsoleCtrlHandler,
    },
    core::BOOL,
};

use crate::{process::INTERRUPTED, stdio::given_up};

const INTERRUPT_POLL: Duration = Duration::from_millis(50);

pub(crate) fn prepare_process() {
    for stream in
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()]
    {
        // SAFETY: the call only changes a flag, and fails on a handle that is not open.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
}

pub(crate) fn discards_exit_statuses() -> bool {
    false
}

pub(crate) fn interrupt() -> io::Result<impl Future<Output = ()>> {
    /// The newest handler runs first. This one passes the event on to Tokio's.
    extern "system" fn note(_event: u32) -> BOOL {
        INTERRUPTED.store(true, Ordering::SeqCst);
        FALSE
    }

    let mut ctrl_c = windows::ctrl_c()?;
    let mut ctrl_break = windows::ctrl_break()?;
    let mut close = windows::ctrl_close()?;
    // SAFETY: the handler is a function of the required type, which may run on any thread.
    unsafe { SetConsoleCtrlHandler(Some(note), TRUE) };
    Ok(async move {
        tokio::select! {
            _ = ctrl_c.recv() => {}
            _ = ctrl_break.recv() => {}
            _ = close.recv() => {}
        }
    })
}

pub(crate) fn read_stdin(buffer: &mut [u8]) -> io::Result<usize> {
    io::stdin().read(buffer)
}

/// Windows cannot tell whether a write would block, so a thread makes it.
pub(crate) fn write_all<S: Write + 'static>(stream: fn() -> S, bytes: &[u8]) -> io::Result<()> {
    let ((sender, written), bytes) = (mpsc::channel(), bytes.to_vec());
    thread::Builder::new().spawn(move || {
        let _ = sender.send(stream().write_all(&bytes).and_then(|()| stream().flush()));
    })?;
    loop {
        match written.recv_timeout(INTERRUPT_POLL) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) if !INTERRUPTED.load(Ordering::SeqCst) => {}
            Err(_) => return Err(given_up()),
        }
    }
}
