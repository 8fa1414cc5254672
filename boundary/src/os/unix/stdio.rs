//! Reads and writes of the standard streams that wait in `poll`, where they can be given up.

use std::{
    ffi::c_short,
    io,
    os::fd::{AsFd, AsRawFd, BorrowedFd},
    sync::{Mutex, atomic::Ordering},
};

use rustix::{
    fs::{OFlags, fcntl_getfl},
    io::Errno,
};

use crate::{process::INTERRUPTED, stdio::given_up};

/// A signal wakes only one thread, so the others look for it this often.
const INTERRUPT_POLL_MILLIS: i32 = 50;

pub(crate) fn read_stdin(buffer: &mut [u8]) -> io::Result<usize> {
    when_ready(io::stdin().as_fd(), libc::POLLIN, |stdin| rustix::io::read(stdin, &mut *buffer))
}

pub(crate) fn write_all<S: AsFd>(stream: fn() -> S, mut bytes: &[u8]) -> io::Result<()> {
    static WRITING: [Mutex<()>; 2] = [const { Mutex::new(()) }; 2];

    let stream = stream();
    let _turn = WRITING[usize::from(stream.as_fd().as_raw_fd() == libc::STDERR_FILENO)].lock();
    while !bytes.is_empty() {
        // A pipe that is ready takes this much without blocking.
        let chunk = &bytes[..bytes.len().min(libc::PIPE_BUF)];
        match when_ready(stream.as_fd(), libc::POLLOUT, |to| rustix::io::write(to, chunk))? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            written => bytes = &bytes[written..],
        }
    }
    Ok(())
}

fn when_ready(
    stream: BorrowedFd<'_>,
    events: c_short,
    mut transfer: impl FnMut(BorrowedFd<'_>) -> Result<usize, Errno>,
) -> io::Result<usize> {
    // A stream that is open only the other way never becomes ready.
    let wrong_way = if events == libc::POLLIN { OFlags::WRONLY } else { OFlags::RDONLY };
    loop {
        let interrupted = INTERRUPTED.load(Ordering::SeqCst);
        let mut entry = libc::pollfd { fd: stream.as_raw_fd(), events, revents: 0 };
        let wait = if interrupted { 0 } else { INTERRUPT_POLL_MILLIS };
        // SAFETY: the pointer is to one entry, as the count says.
        let ready = match unsafe { libc::poll(&raw mut entry, 1, wait) } {
            0 => fcntl_getfl(stream)? & OFlags::RWMODE == wrong_way,
            -1 => io::Error::last_os_error().kind() != io::ErrorKind::Interrupted,
            _ => true,
        };
        match ready.then(|| transfer(stream)) {
            None | Some(Err(Errno::AGAIN | Errno::INTR)) if interrupted => return Err(given_up()),
            None | Some(Err(Errno::AGAIN | Errno::INTR)) => {}
            Some(result) => return Ok(result?),
        }
    }
}
