//! The Rust driver by itself, which is quick to rebuild, and a test that has the harness run it.

#[path = "../harness/src/driver/built_in.rs"]
mod built_in;
#[allow(dead_code, unused_imports)]
#[path = "../harness/src/protocol.rs"]
mod protocol;

use std::{
    env,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

fn main() -> Result<()> {
    if env::args().any(|argument| argument == "driver") {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        return runtime.block_on(built_in::serve());
    }
    let driver = format!("'{}' driver", env::current_exe()?.display());
    let mut harness = Command::new(env::var("CAREER_CONFORMANCE")?)
        .args(["run", "--strict", "--adapter", &driver])
        .stdout(Stdio::piped())
        .spawn()?;
    let lines = BufReader::new(harness.stdout.take().context("no stdout")?).lines();
    // One failure settles it.
    let failure = lines.map_while(Result::ok).find(|line| line.trim_start().starts_with("failed "));
    if failure.is_some() {
        Command::new("kill").arg(harness.id().to_string()).status()?;
    }
    let status = harness.wait()?;
    ensure!(failure.is_none() && status.success(), "caught: {}", failure.unwrap_or_default().trim());
    Ok(())
}
