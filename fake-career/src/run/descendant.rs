use std::{
    io,
    process::{Command, Stdio},
    thread,
};

use super::Invocation;
use crate::{
    Descendant, Stream,
    journal::{Journal, POLL},
    os,
};

/// Starts a fake as a descendant. The script's file and a [`Descendant`] follow it.
pub(super) const FLAG: &str = "--fake-descendant";

/// Starts `descendant`, and returns once it is waiting or has ended.
pub(super) fn spawn(
    descendant: &Descendant,
    parent: &Invocation,
    journal: &Journal,
) -> io::Result<()> {
    let [stdin, stdout, stderr] = Stream::ALL
        .map(|it| if descendant.holds.contains(&it) { Stdio::inherit() } else { Stdio::null() });
    let mut command = Command::new(&parent.executable);
    command.arg(FLAG).arg(&parent.file).arg(serde_json::to_string(descendant)?);
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    if descendant.escapes {
        os::leave_the_group(&mut command)?;
    }
    let mut child = command.spawn()?;
    loop {
        let processes = journal.processes()?;
        let waiting = processes.iter().any(|it| it.start.pid == child.id() && it.has_waited());
        if waiting || child.try_wait()?.is_some() {
            return Ok(());
        }
        thread::sleep(POLL);
    }
}
