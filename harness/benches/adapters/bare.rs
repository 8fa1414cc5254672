//! The floor: the standard library's spawn, with pipes and no checks.

use std::{
    io::Write,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use career_matrix::Operation;

use crate::{
    AT_ONCE, CALLS_EACH, Caller,
    fixture::{self, Fixture},
};

const ROLE: &str = "one-bare-call";

pub(crate) struct Bare(pub(crate) Fixture);

pub(crate) fn run_if_one_call() -> Result<()> {
    Fixture::run_if(ROLE, |fixture, operation| spawn(&fixture, operation))
}

impl Caller for Bare {
    fn call(&mut self, operation: &Operation) -> Result<Duration> {
        spawn(&self.0, operation)
    }

    fn calls_at_once(&mut self) -> Result<Duration> {
        let started = Instant::now();
        thread::scope(|scope| {
            let caller =
                || (0..CALLS_EACH).try_for_each(|_| spawn(&self.0, &fixture::SMALL).map(drop));
            let callers: Vec<_> = (0..AT_ONCE).map(|_| scope.spawn(caller)).collect();
            callers
                .into_iter()
                .try_for_each(|caller| caller.join().ok().context("a caller panicked")?)
        })?;
        Ok(started.elapsed())
    }

    fn first_call(&mut self, operation: &Operation) -> Result<(Duration, Option<u64>)> {
        self.0.one_call(ROLE, operation)
    }
}

fn spawn(fixture: &Fixture, operation: &Operation) -> Result<Duration> {
    let (program, script) = match &fixture.launcher {
        Some((node, script)) => (node, Some(script)),
        None => (&fixture.core, None),
    };
    let mut command = Command::new(program);
    command.args(script).args(operation.id().split('.')).args([
        "--input",
        "-",
        "--format",
        "json-compact",
    ]);
    command.env_clear().envs(fixture.variables());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let started = Instant::now();
    let mut child = command.spawn()?;
    child.stdin.take().context("no stdin")?.write_all(fixture::document(operation).as_bytes())?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "Core failed");
    Ok(started.elapsed())
}
