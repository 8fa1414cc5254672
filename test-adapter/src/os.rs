//! The system calls that the standard library lacks.

#![allow(unsafe_code, reason = "these calls exist only in libc")]

use std::ffi::{CString, c_int};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, io};

/// Sends `signal` to the group that `leader` was started in, and says whether it has a member.
pub(crate) fn signal_group(leader: &Child, signal: c_int) -> bool {
    // SAFETY: `killpg` takes no pointer.
    unsafe { libc::killpg(leader.id().cast_signed(), signal) == 0 }
}

pub(crate) fn set_nonblocking(pipe: &impl AsRawFd) {
    // SAFETY: this `fcntl` takes no pointer, and `pipe` keeps its descriptor open.
    unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) };
}

/// Waits until one of the pipes is ready, or `limit` has passed.
pub(crate) fn wait_for_pipes(readable: &[RawFd], writable: Option<RawFd>, limit: Duration) {
    let watch = |fd, events| libc::pollfd { fd, events, revents: 0 };
    let mut pipes: Vec<_> = readable.iter().map(|&fd| watch(fd, libc::POLLIN)).collect();
    pipes.extend(writable.map(|fd| watch(fd, libc::POLLOUT)));
    // SAFETY: the pointer and the length describe `pipes`, which outlives the call.
    unsafe { libc::poll(pipes.as_mut_ptr(), pipes.len() as _, limit.as_millis() as _) };
}

/// Whether this process may execute `path`.
pub(crate) fn may_execute(path: &Path) -> bool {
    CString::new(path.as_os_str().as_bytes()).is_ok_and(|path| {
        // SAFETY: `path` ends in a NUL and outlives the call.
        unsafe { libc::access(path.as_ptr(), libc::X_OK) == 0 }
    })
}

pub(crate) fn set_umask(command: &mut Command, mask: libc::mode_t) {
    // SAFETY: `umask` is async-signal-safe, and so may run between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::umask(mask);
            Ok(())
        });
    }
}

/// Keeps the descriptors that this process inherited, other than the standard three, from children.
pub(crate) fn hide_inherited_descriptors() -> io::Result<()> {
    for entry in fs::read_dir("/dev/fd")? {
        if let Ok(descriptor @ 3..) = entry?.file_name().to_string_lossy().parse::<RawFd>() {
            // SAFETY: this `fcntl` takes no pointer, and closes nothing in this process.
            unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
    Ok(())
}

/// Undoes an inherited "ignore", under which the system would discard every child's exit status.
pub(crate) fn keep_exit_statuses() {
    // SAFETY: the default action is no handler of ours, so no code runs when the signal comes.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}
