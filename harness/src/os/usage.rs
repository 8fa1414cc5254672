//! Running a program, and asking the system how much memory it used.

#![allow(unsafe_code, reason = "neither the standard library nor rustix has getrusage")]

use std::{io, process::Command};

/// Runs `command` to its end, and returns the most bytes that it had in memory. This process must
/// have had no other child.
#[cfg(unix)]
pub(crate) fn run_for_peak_memory(command: &mut Command) -> io::Result<Option<u64>> {
    use std::{mem::MaybeUninit, os::unix::process::CommandExt};

    // A hook makes this a fork. A spawned child shares our pages until it starts its program, and
    // Linux would count them all toward its peak.
    // SAFETY: the hook does nothing.
    unsafe { command.pre_exec(|| Ok(())) }.status()?;

    let mut usage = MaybeUninit::<libc::rusage>::uninit();
    // SAFETY: the pointer is to room for one `rusage`, which is read only once it has been filled.
    let usage = unsafe {
        (libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr()) == 0)
            .then(|| usage.assume_init())
    };
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let peak = usage.and_then(|usage| u64::try_from(usage.ru_maxrss).ok());
    Ok(peak.filter(|peak| *peak > 0).map(|peak| peak * unit))
}

/// Runs `command` to its end. Its memory is not measured.
#[cfg(windows)]
pub(crate) fn run_for_peak_memory(command: &mut Command) -> io::Result<Option<u64>> {
    command.status().map(|_| None)
}
