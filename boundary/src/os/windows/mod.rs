#![allow(unsafe_code, reason = "no safe crate sends console events, or changes a handle's flags")]

mod process;

use std::{
    ffi::OsStr,
    io,
    path::Path,
    process::{ExitStatus, Stdio},
};

use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use tokio::process::Command;
use windows_sys::Win32::{
    Foundation::{
        ERROR_COMMITMENT_LIMIT, ERROR_NO_SYSTEM_RESOURCES, ERROR_TOO_MANY_OPEN_FILES, WIN32_ERROR,
    },
    System::{
        Console::{CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent, GetConsoleProcessList},
        Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW},
    },
};

pub(crate) use self::process::{
    discards_exit_statuses, interrupt, prepare_process, read_stdin, write_all,
};
use crate::{Pipes, Program};

/// `.cmd` and `.bat` are missing because they need a shell.
pub(crate) const PROGRAM_SUFFIXES: [&str; 3] = [".exe", ".com", ""];
pub(crate) const SYSTEM_VARIABLES: &[&str] = &[
    "APPDATA",
    "HOME",
    "HOMEDRIVE",
    "HOMEPATH",
    "LOCALAPPDATA",
    "PATHEXT",
    "ProgramData",
    "SystemDrive",
    "SystemRoot",
    "TEMP",
    "TMP",
    "USERNAME",
    "USERPROFILE",
    "windir",
];

/// A child's hidden console is a process in its job, and ends a moment after the child does.
pub(crate) const GROUP_EMPTIES_LATE: bool = true;

/// A child in a job object, which the system also ends when the host dies.
pub(crate) struct Group {
    job: Box<dyn ChildWrapper>,
    /// The child's id, which is also that of its console process group.
    id: Option<u32>,
}

impl Group {
    pub(crate) fn spawn(program: &Program) -> io::Result<(Self, Pipes)> {
        if is_batch_file(&program.path)? {
            return Err(io::Error::other("a batch file needs a shell"));
        }
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).env_clear().envs(program.environment.iter());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(directory) = &program.directory {
            command.current_dir(directory);
        }
        // Sharing our console opens no window and lets CTRL_BREAK through. Without one, the child
        // gets a hidden console that we cannot signal.
        let window = if console_processes().is_empty() { CREATE_NO_WINDOW } else { 0 };
        let flags = CreationFlags(CREATE_NEW_PROCESS_GROUP | window);
        let mut job =
            CommandWrap::from(command).wrap(flags).wrap(KillOnDrop).wrap(JobObject).spawn()?;
        let pipes = job.stdin().take().zip(job.stdout().take()).zip(job.stderr().take());
        let ((stdin, stdout), stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self { id: job.id(), job }, Pipes { stdin, stdout, stderr }))
    }

    pub(crate) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.job.inner_mut().wait().await
    }

    pub(crate) fn leader_is_running(&mut self) -> bool {
        matches!(self.job.inner_mut().try_wait(), Ok(None))
    }

    pub(crate) fn is_empty(&mut self) -> bool {
        matches!(self.job.try_wait(), Ok(Some(_)))
    }

    /// Returns whether the request was delivered.
    pub(crate) fn ask_to_end(&mut self) -> bool {
        // An event for a process that has left our console, or has yet to join it, corrupts the
        // console's list and can reach everyone on it, us included (microsoft/terminal#335).
        let group = self.id.filter(|id| console_processes().contains(id));
        // SAFETY: the call takes two integers and touches no memory of ours.
        group.is_some_and(|id| unsafe { GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, id) } != 0)
    }

    pub(crate) fn terminate_leader(&self) -> bool {
        false
    }

    pub(crate) fn kill(&mut self) {
        let _ = self.job.start_kill();
    }
}

/// The processes on our console: none if we have no console.
fn console_processes() -> Vec<u32> {
    let mut ids = vec![0; 64];
    loop {
        let room = ids.len() as u32;
        // SAFETY: the buffer holds `room` ids.
        let count = unsafe { GetConsoleProcessList(ids.as_mut_ptr(), room) };
        ids.resize(count as usize, 0);
        if count <= room {
            return ids;
        }
    }
}

/// The standard library would run such a file through `cmd.exe`.
fn is_batch_file(path: &Path) -> io::Result<bool> {
    // Made absolute first, because Windows drops a name's trailing dots and spaces.
    let path = std::path::absolute(path)?;
    let extension = path.extension().unwrap_or_default();
    Ok(extension.eq_ignore_ascii_case("bat") || extension.eq_ignore_ascii_case("cmd"))
}

/// Whether `path`, after following links, is a file. Windows has no mode that forbids running one.
pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

/// Whether `error` means that the system is out of descriptors, processes or memory, and so says
/// nothing about the file that was asked for.
pub fn is_exhaustion(error: &io::Error) -> bool {
    const CODES: [WIN32_ERROR; 3] =
        [ERROR_TOO_MANY_OPEN_FILES, ERROR_NO_SYSTEM_RESOURCES, ERROR_COMMITMENT_LIMIT];
    error.kind() == io::ErrorKind::OutOfMemory
        || error.raw_os_error().is_some_and(|code| CODES.contains(&code.cast_unsigned()))
}

pub(crate) fn same_name(a: &OsStr, b: &OsStr) -> bool {
    a.eq_ignore_ascii_case(b)
}
