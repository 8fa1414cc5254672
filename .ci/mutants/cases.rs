//! The Rust driver by itself, which is quick to rebuild, and a test that has the harness run it.

#[path = "../harness/src/driver/built_in.rs"]
mod built_in;
#[allow(dead_code, unused_imports)]
#[path = "../harness/src/protocol.rs"]
mod protocol;

use std::{
    env, fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};

/// Holds the topic that caught the last mutant, which is likely to catch its neighbour.
const LAST_TOPIC: &str = "last-topic";

fn main() -> Result<()> {
    if env::args().any(|argument| argument == "driver") {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        return runtime.block_on(built_in::serve());
    }
    if let Some(case) = first_failure(Some("request/argv/analyze"))? {
        bail!("caught by {case}");
    }
    for filter in
        fs::read_to_string(LAST_TOPIC).iter().map(|topic| Some(topic.as_str())).chain([None])
    {
        if let Some(case) = first_failure(filter)? {
            fs::write(LAST_TOPIC, case.split('/').next().unwrap_or_default())?;
            bail!("caught by {case}");
        }
    }
    Ok(())
}

fn first_failure(filter: Option<&str>) -> Result<Option<String>> {
    let driver = format!("'{}' driver", env::current_exe()?.display());
    // Not the default, which an adapter that ignored its release would also accept.
    let release = career_adapter::Release::newest().version.to_string();
    let mut harness = Command::new(env::var("CAREER_CONFORMANCE")?)
        .args(["run", "--strict", "--release", &release, "--adapter", &driver])
        .args(filter)
        .stdout(Stdio::piped())
        .spawn()?;
    let mut lines =
        BufReader::new(harness.stdout.take().context("no stdout")?).lines().map_while(Result::ok);
    let failure =
        lines.find_map(|line| Some(line.trim_start().strip_prefix("failed ")?.to_owned()));
    if failure.is_some() {
        Command::new("/bin/sh").args(["-c", &format!("kill {}", harness.id())]).status()?;
    }
    ensure!(harness.wait()?.success() || failure.is_some(), "the harness gave up on the driver");
    Ok(failure)
}
