use std::{
    fs::{self, File, Permissions},
    io,
    os::{
        fd::AsFd,
        unix::{fs::PermissionsExt, process::CommandExt},
    },
    path::Path,
    process::Command,
};

use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};
use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGPIPE, SIGTERM};

use crate::{Signal, Stream};

pub(crate) const POLITE_STOP: i32 = SIGTERM;

/// What an empty pipe takes with nobody reading. macOS has the least.
pub(crate) const PIPE_BYTES: usize = 16_384;

pub(crate) fn unbuffered_stdin() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

pub(crate) fn bytes_waiting_on_stdin() -> u64 {
    rustix::io::ioctl_fionread(io::stdin()).unwrap_or(0)
}

/// The descriptor's number stays taken, so that no file opened later gets it.
pub(crate) fn close(stream: Stream) -> io::Result<()> {
    let null = File::options().read(true).write(true).open("/dev/null")?;
    Ok(match stream {
        Stream::Stdin => dup2_stdin(null),
        Stream::Stdout => dup2_stdout(null),
        Stream::Stderr => dup2_stderr(null),
    }?)
}

/// A child's own streams replace ours already.
pub(crate) fn keep_streams_from_children() {}

pub(crate) fn die(signal: Signal) -> io::Result<()> {
    signal_hook::low_level::emulate_default_handler(match signal {
        Signal::Hup => SIGHUP,
        Signal::Int => SIGINT,
        Signal::Kill => SIGKILL,
        Signal::Pipe => SIGPIPE,
        Signal::Term => SIGTERM,
    })
}

pub(crate) fn leave_the_group(command: &mut Command) -> io::Result<()> {
    command.process_group(0);
    Ok(())
}

/// Lets a staged file be executed, or not.
pub fn set_executable(path: &Path, executable: bool) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(if executable { 0o755 } else { 0o644 }))
}

pub(crate) fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub(crate) fn mode(file: &fs::Metadata) -> Option<u32> {
    Some(file.permissions().mode() & 0o7777)
}

/// The folder that Node was installed into.
pub(crate) fn node_prefix(node: &Path) -> &Path {
    node.ancestors().nth(2).unwrap_or(node)
}
