//! Any other adapter, through its driver.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use career_conformance::protocol::{self, Feature, FromDriver, Invoke, Mode, Start, ToDriver};
use career_matrix::Operation;

use crate::{
    AT_ONCE, CALLS_EACH, Caller,
    fixture::{self, Fixture},
};

pub(crate) struct OtherAdapter {
    command: String,
    fixture: Fixture,
    child: Child,
    stdout: BufReader<ChildStdout>,
    at_once: usize,
    calls: u64,
}

impl OtherAdapter {
    pub(crate) fn new(command: &str, fixture: &Fixture) -> Result<Self> {
        let words = shlex::split(command).unwrap_or_default();
        let (program, arguments) = words.split_first().context("--adapter is no command")?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let stdout = BufReader::new(child.stdout.take().context("no stdout")?);
        let mut other_adapter = Self {
            command: command.to_owned(),
            fixture: fixture.clone(),
            child,
            stdout,
            at_once: 1,
            calls: 0,
        };
        other_adapter.send(&ToDriver::Start(Start {
            protocol: protocol::VERSION,
            release: fixture.release.clone(),
            release_file: None,
            cwd: fixture.folder.clone(),
            env: fixture.variables().into_iter().collect(),
            package_root: fixture.launcher.is_some().then(|| fixture.folder.clone()),
            node: fixture.launcher.as_ref().map(|(node, _)| node.clone()),
        }))?;
        match other_adapter.receive()? {
            FromDriver::Hello(hello) if hello.has(Feature::Concurrent) => {
                other_adapter.at_once = AT_ONCE;
            }
            FromDriver::Hello(_) => {}
            _ => bail!("the driver did not say hello"),
        }
        Ok(other_adapter)
    }

    fn send(&mut self, message: &ToDriver) -> Result<()> {
        let line = serde_json::to_string(message)? + "\n";
        Ok(self.child.stdin.as_ref().context("no stdin")?.write_all(line.as_bytes())?)
    }

    fn receive(&mut self) -> Result<FromDriver> {
        let mut line = String::new();
        self.stdout.read_line(&mut line)?;
        serde_json::from_str(&line).context("the driver broke the protocol")
    }

    fn invoke(&mut self, operation: &Operation) -> Result<()> {
        self.calls += 1;
        self.send(&ToDriver::Invoke(Invoke {
            id: self.calls,
            operation: operation.to_string(),
            input: Some(fixture::document(operation).to_owned()),
            schema_id: None,
            mode: Mode::Managed,
            timeout_ms: None,
        }))
    }

    /// The time that the driver says its adapter took.
    fn result(&mut self) -> Result<Option<Duration>> {
        match self.receive()? {
            FromDriver::Result(success) => Ok(success.elapsed_us.map(Duration::from_micros)),
            other => bail!("the driver gave {other:?}"),
        }
    }
}

impl Caller for OtherAdapter {
    fn call(&mut self, operation: &Operation) -> Result<Duration> {
        let started = Instant::now();
        self.invoke(operation)?;
        Ok(self.result()?.unwrap_or_else(|| started.elapsed()))
    }

    fn calls_at_once(&mut self) -> Result<Duration> {
        let started = Instant::now();
        (0..self.at_once).try_for_each(|_| self.invoke(&fixture::SMALL))?;
        for left in (0..AT_ONCE * CALLS_EACH).rev() {
            self.result()?;
            if left >= self.at_once {
                self.invoke(&fixture::SMALL)?;
            }
        }
        Ok(started.elapsed())
    }

    fn first_call(&mut self, operation: &Operation) -> Result<(Duration, Option<u64>)> {
        let started = Instant::now();
        let mut fresh = Self::new(&self.command, &self.fixture)?;
        fresh.call(operation)?;
        let peak = fixture::peak_kib(fresh.child.id());
        drop(fresh);
        Ok((started.elapsed(), peak))
    }
}

impl Drop for OtherAdapter {
    /// Waiting closes the driver's stdin first, which ends it.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}
