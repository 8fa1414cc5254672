//! Starting a command with a umask or an ignored signal, which only `pre_exec` can arrange.

#![allow(unsafe_code, reason = "`pre_exec` is unsafe")]

use std::{ffi::c_int, os::unix::process::CommandExt, process::Command};

pub(crate) fn with_umask(command: &mut Command, umask: libc::mode_t) -> &mut Command {
    // SAFETY: `umask` may be called between fork and exec.
    unsafe {
        command.pre_exec(move || {
            libc::umask(umask);
            Ok(())
        })
    }
}

pub(crate) fn ignoring(command: &mut Command, signal: c_int) -> &mut Command {
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, libc::SIG_IGN);
            Ok(())
        })
    }
}
