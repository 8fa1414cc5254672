#![allow(
    unsafe_code,
    reason = "the standard library cannot close, peek at or hide a standard handle"
)]

use std::{
    fs::File,
    io,
    os::windows::io::{AsHandle, IntoRawHandle},
    path::Path,
    process::Command,
    ptr::null_mut,
};

use windows_sys::Win32::{
    Foundation::{CloseHandle, HANDLE_FLAG_INHERIT, SetHandleInformation},
    System::{
        Console::{
            GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
        },
        Pipes::PeekNamedPipe,
    },
};

use crate::{Signal, Stream};

pub(crate) const POLITE_STOP: i32 = signal_hook::consts::SIGBREAK;

/// What an empty pipe takes with nobody reading. Whoever makes one may give it no room at all.
pub(crate) const PIPE_BYTES: usize = 0;

pub(crate) fn unbuffered_stdin() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}

pub(crate) fn bytes_waiting_on_stdin() -> u64 {
    let mut waiting = 0;
    // SAFETY: the one pointer that is not null is to a live integer. A failure leaves that at 0.
    unsafe {
        let stdin = GetStdHandle(STD_INPUT_HANDLE);
        PeekNamedPipe(stdin, null_mut(), 0, null_mut(), &raw mut waiting, null_mut());
    }
    waiting.into()
}

/// The null device takes the stream's place, so that no file opened later gets its writes.
pub(crate) fn close(stream: Stream) -> io::Result<()> {
    let null = File::options().read(true).write(true).open(r"\\.\NUL")?;
    let which = match stream {
        Stream::Stdin => STD_INPUT_HANDLE,
        Stream::Stdout => STD_OUTPUT_HANDLE,
        Stream::Stderr => STD_ERROR_HANDLE,
    };
    // SAFETY: this process owns its standard handles. The standard library looks one up for each
    // use, and only this thread uses them.
    let closed = unsafe {
        let old = GetStdHandle(which);
        SetStdHandle(which, null.into_raw_handle()) != 0 && CloseHandle(old) != 0
    };
    closed.then_some(()).ok_or_else(io::Error::last_os_error)
}

/// A child would otherwise inherit all three of our streams, besides those that it is given.
pub(crate) fn keep_streams_from_children() {
    for which in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
        // SAFETY: the calls touch no memory of ours, and merely fail on a handle that is not open.
        unsafe { SetHandleInformation(GetStdHandle(which), HANDLE_FLAG_INHERIT, 0) };
    }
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

pub(crate) fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}

pub(crate) fn mode(_: &std::fs::Metadata) -> Option<u32> {
    None
}
