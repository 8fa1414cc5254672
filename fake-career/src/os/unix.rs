use std::{
    ffi::OsStr,
    fs::{self, File, Permissions},
    io,
    os::{
        fd::{AsFd, AsRawFd, BorrowedFd},
        unix::{fs::PermissionsExt, process::CommandExt},
    },
    path::Path,
    process::Command,
};

use rustix::{
    fs::{FileType, fstat},
    stdio::{self, dup2_stderr, dup2_stdin, dup2_stdout},
};
use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGPIPE, SIGTERM};

use crate::{ProcessOutput, Signal, Stream};

pub(crate) const POLITE_STOP: i32 = SIGTERM;

/// How many bytes an empty pipe takes while nobody reads it. macOS has the smallest pipes.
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

/// On Unix there is nothing to do, since a child's own streams replace ours.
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

pub(crate) fn parent_pid() -> Option<u32> {
    Some(std::os::unix::process::parent_id())
}

/// The open descriptors above the standard three. Call this while no file of our own is open.
pub(crate) fn inherited_descriptors() -> Vec<i32> {
    let entries = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let mut numbers: Vec<i32> =
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    // One of them was the listing's own, and is closed by now.
    numbers.retain(|number| *number > 2 && fs::metadata(format!("/dev/fd/{number}")).is_ok());
    numbers
}

/// A file of Linux's `memfd_create` is regular too, but is only ever in memory.
pub(crate) fn streams_on_disk() -> Vec<Stream> {
    let is_on_disk = |descriptor: BorrowedFd<'_>| {
        let link = || fs::read_link(format!("/dev/fd/{}", descriptor.as_raw_fd()));
        fstat(descriptor).is_ok_and(|file| FileType::from_raw_mode(file.st_mode).is_file())
            && !link().is_ok_and(|file| file.to_string_lossy().starts_with("/memfd:"))
    };
    let streams = Stream::ALL.into_iter().zip([stdio::stdin(), stdio::stdout(), stdio::stderr()]);
    streams.filter(|(_, descriptor)| is_on_disk(*descriptor)).map(|(stream, _)| stream).collect()
}

/// Whether only its owner can enter `folder`.
pub(crate) fn is_private(folder: &Path, _home: &Path) -> bool {
    folder.metadata().is_ok_and(|folder| folder.permissions().mode() & 0o077 == 0)
}

/// `words` as one command for the shell, in which nothing is expanded.
pub(crate) fn quote_command(words: &[String]) -> String {
    Vec::from_iter(words.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''")))).join(" ")
}

/// Runs `command` as npm does, with `path` as its `PATH`.
pub(crate) fn run_in_shell(
    shell: Option<&str>,
    command: &str,
    path: &OsStr,
    _node_prefix: &Path,
) -> io::Result<ProcessOutput> {
    let output =
        Command::new(shell.unwrap_or("sh")).args(["-c", command]).env("PATH", path).output()?;
    Ok(ProcessOutput {
        stdout: output.stdout,
        stderr: output.stderr,
        exit: output.status.code().unwrap_or(1),
    })
}
