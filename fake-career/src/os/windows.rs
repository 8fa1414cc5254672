#![allow(unsafe_code, reason = "the standard library cannot close a standard handle")]

use std::{
    fs::File,
    io,
    os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle},
    path::Path,
    process::Command,
};

use crate::{Signal, Stream};

pub(crate) const POLITE_STOP: i32 = signal_hook::consts::SIGBREAK;

pub(crate) fn unbuffered_stdin() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}

/// Only a script that reads a probe's stdin shows what was offered there.
pub(crate) fn bytes_waiting_on_stdin() -> u64 {
    0
}

pub(crate) fn close(stream: Stream) -> io::Result<()> {
    let handle = match stream {
        Stream::Stdin => io::stdin().as_raw_handle(),
        Stream::Stdout => io::stdout().as_raw_handle(),
        Stream::Stderr => io::stderr().as_raw_handle(),
    };
    // SAFETY: this process owns its standard handles, and a script closes each at most once and
    // does not use it afterwards.
    drop(unsafe { OwnedHandle::from_raw_handle(handle) });
    Ok(())
}

pub(crate) fn die(_: Signal) -> io::Result<()> {
    Err(io::Error::other("Windows has no signals to die by"))
}

pub(crate) fn leave_the_group(_: &mut Command) -> io::Result<()> {
    Err(io::Error::other("a process cannot leave its job"))
}

/// Windows has no such mode.
pub fn set_executable(_: &Path, _: bool) -> io::Result<()> {
    Ok(())
}

/// The folder that Node was installed into.
pub(crate) fn node_prefix(node: &Path) -> &Path {
    node.parent().unwrap_or(node)
}
