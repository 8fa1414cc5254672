use std::{
    ffi::OsStr,
    fs::File,
    io::{self, Read},
    path::Path,
    process::ExitStatus,
    sync::Mutex,
    thread,
    time::Duration,
};

use rustix::{
    fs::{Access, access},
    io::Errno,
    process::{Pid, Signal, kill_process, kill_process_group, test_kill_process_group},
};
use tokio::{
    process::{Child, Command},
    signal::unix::{SignalKind, signal},
};

use super::zombies;
use crate::Pipes;

pub(crate) const PROGRAM_SUFFIXES: [&str; 1] = [""];
pub(crate) const SYSTEM_VARIABLES: &[&str] = &["HOME", "USER", "LOGNAME", "TMPDIR", "TMP", "TEMP"];
pub(crate) const GROUP_EMPTIES_LATE: bool = false;

/// A child that leads a process group.
///
/// `PR_SET_PDEATHSIG` is not used: it fires when the spawning *thread* ends, and it would force
/// `fork`, whose cost grows with the host's memory, in place of `posix_spawn`.
pub(crate) struct Group {
    /// Taken only by `drop`.
    leader: Option<Child>,
    id: Pid,
    watch: zombies::Watch,
}

impl Group {
    pub(crate) fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        command.process_group(0);
        let mut leader =
            if cfg!(target_os = "macos") { spawn_on_macos(command) } else { command.spawn() }?;
        let id = leader.id().and_then(|id| Pid::from_raw(id.cast_signed())).ok_or(Errno::SRCH)?;
        let pipes = super::pipes(leader.stdin.take(), leader.stdout.take(), leader.stderr.take())?;
        let watch = zombies::Watch::new(id.as_raw_pid());
        Ok((Self { leader: Some(leader), id, watch }, pipes))
    }

    pub(crate) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.leader.as_mut().ok_or(Errno::CHILD)?.wait().await
    }

    pub(crate) fn leader_is_running(&mut self) -> bool {
        self.leader.as_mut().is_some_and(is_running)
    }

    /// Any error means that there is nobody to signal: macOS says `EPERM` of a group of zombies.
    pub(crate) fn is_empty(&mut self) -> bool {
        !self.leader_is_running()
            && (test_kill_process_group(self.id).is_err() || self.holds_only_zombies())
    }

    fn holds_only_zombies(&mut self) -> bool {
        let only_zombies = self.watch.sees_only_zombies();
        if only_zombies {
            // In case a member was born, and its parent died, in the middle of that look.
            self.kill();
        }
        only_zombies
    }

    /// Returns whether the request was delivered.
    pub(crate) fn ask_to_end(&mut self) -> bool {
        kill_process_group(self.id, Signal::TERM).is_ok()
    }

    pub(crate) fn terminate_leader(&self) -> bool {
        kill_process(self.id, Signal::TERM).is_ok()
    }

    pub(crate) fn kill(&mut self) {
        let _ = kill_process_group(self.id, Signal::KILL);
        // The leader is ours even if it has moved to another group.
        let _ = self.leader.as_mut().map(Child::start_kill);
    }
}

impl Drop for Group {
    /// Reaps a leader that was killed but not waited for. Tokio does so only while some runtime
    /// runs, and this drop may be the runtime's own.
    fn drop(&mut self) {
        if self.leader_is_running()
            && let Some(mut leader) = self.leader.take()
        {
            let _ = thread::Builder::new().name("reaper".into()).spawn(move || {
                while is_running(&mut leader) {
                    thread::sleep(Duration::from_millis(1));
                }
            });
        }
    }
}

fn is_running(child: &mut Child) -> bool {
    matches!(child.try_wait(), Ok(None))
}

/// macOS hands a file of unknown format to `/bin/sh`, and marks a new pipe close-on-exec in a
/// second step, during which another spawn would inherit it.
fn spawn_on_macos(mut command: Command) -> io::Result<Child> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

    let mut magic = [0; 4];
    let program = Path::new(command.as_std().get_program());
    // Opening a FIFO would block. A file need not be readable, but then no shell can read it either.
    if program.is_file()
        && let Ok(mut file) = File::open(program)
    {
        let _ = file.read(&mut magic)?;
        let known = matches!(
            magic,
            [b'#', b'!', ..] | [0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe | 0xbf]
        );
        if !known {
            return Err(Errno::NOEXEC.into());
        }
    }
    let _turn = ONE_AT_A_TIME.lock();
    command.spawn()
}

/// Whether `path`, after following links, is a file that this process may execute.
pub fn is_executable(path: &Path) -> bool {
    path.is_file() && access(path, Access::EXEC_OK).is_ok()
}

/// Whether `error` means that the system is out of descriptors, processes or memory, and so says
/// nothing about the file that was asked for.
pub fn is_exhaustion(error: &io::Error) -> bool {
    let errno = Errno::from_io_error(error);
    matches!(errno, Some(Errno::MFILE | Errno::NFILE | Errno::AGAIN | Errno::NOMEM))
}

pub(crate) fn same_name(a: &OsStr, b: &OsStr) -> bool {
    a == b
}

pub(crate) fn interrupt() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}
