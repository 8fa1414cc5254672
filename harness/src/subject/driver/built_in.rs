//! The Rust adapter behind the driver protocol.

use std::{
    collections::HashMap,
    io::{self, Write},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use career_adapter::{CancellationToken, Career, Error, Operation, Output, Release, Request};
use serde::Serialize;
use tokio::{sync::mpsc, task::JoinSet};

use crate::protocol::{self, Feature, FromDriver, Hello, Invoke, Mode, Start, ToDriver};

/// An answer that borrows the adapter's own types, so that what is certified is how they serialise.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum AnswerLine<'a> {
    Result { id: u64, json: &'a str },
    Error { id: u64, error: &'a Error },
}

/// Serves stdin and stdout until stdin ends.
pub(crate) async fn serve() -> Result<()> {
    let interrupted = process_boundary::cancel_on_interrupt()?;
    let mut messages = read_messages();
    let mut next =
        async || interrupted.run_until_cancelled(messages.recv()).await.flatten().transpose();

    let mut career = match next().await? {
        Some(ToDriver::Start(start)) => greet(start)?,
        Some(_) => bail!("the first message must be `start`"),
        None => return Ok(()),
    };
    let mut cancels = HashMap::new();
    let mut calls = JoinSet::new();
    while let Some(message) = next().await? {
        while let Some(finished) = calls.try_join_next() {
            cancels.remove(&finished??);
        }
        match message {
            ToDriver::Invoke(invoke) => {
                let cancel = interrupted.child_token();
                cancels.insert(invoke.id, cancel.clone());
                calls.spawn(answer(career.clone(), invoke, cancel));
            }
            ToDriver::Cancel { id } => {
                cancels.remove(&id).iter().for_each(CancellationToken::cancel);
            }
            ToDriver::Env { env } => career = career.with_environment(env.into_iter().collect()),
            ToDriver::Start(start) => career = greet(start)?,
        }
    }
    calls.join_all().await.into_iter().try_for_each(|answered| answered.map(drop))
}

/// Reads on a thread of its own, since a read of stdin cannot be cancelled and would hold up the runtime's end.
fn read_messages() -> mpsc::Receiver<Result<ToDriver>> {
    let (sender, messages) = mpsc::channel(8);
    thread::spawn(move || {
        let lines = io::stdin()
            .lines()
            .filter(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()));
        // The parser's own message could quote a document.
        let parse = |line: io::Result<String>| {
            serde_json::from_str(&line?)
                .ok()
                .context("a line is not a message of the driver protocol")
        };
        lines.map(parse).try_for_each(|message| sender.blocking_send(message).ok())
    });
    messages
}

fn greet(start: Start) -> Result<Career> {
    std::env::set_current_dir(&start.cwd).context("cannot move to the `cwd` of `start`")?;
    let release = match start.release_file {
        Some(file) => Release::from_file(file)?,
        None => start.release.parse().ok().as_ref().and_then(Release::known).unwrap_or_default(),
    };
    let features = Feature::ALL.into_iter().map(Feature::name).chain([Hello::RESTART]);
    say(&FromDriver::Hello(Hello {
        protocol: protocol::VERSION,
        name: "career-adapter".to_owned(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        release: release.version.to_string(),
        features: Some(features.map(String::from).collect()),
    }))?;
    let builder = Career::builder().release(release).environment(start.env.into_iter().collect());
    let builder = match start.node {
        Some(node) => builder.node(node),
        None => builder.without_node(),
    };
    let builder = match start.package_root {
        Some(root) => builder.package_root(root),
        None => builder.without_package_root(),
    };
    Ok(builder.build())
}

/// Returns the call's id.
async fn answer(career: Career, invoke: Invoke, cancel: CancellationToken) -> Result<u64> {
    let id = invoke.id;
    match &call(&career, invoke, cancel).await {
        Ok(output) => say(&AnswerLine::Result { id, json: output.as_str() })?,
        Err(error) => say(&AnswerLine::Error { id, error })?,
    }
    Ok(id)
}

async fn call(career: &Career, invoke: Invoke, cancel: CancellationToken) -> Result<Output, Error> {
    let Invoke { operation, input, schema_id, mode, timeout_ms, .. } = invoke;
    let mode = match mode {
        Mode::Raw => career_adapter::Mode::Raw,
        Mode::Managed => career_adapter::Mode::Managed,
    };
    let mut request = Request::from_parts(Operation::from(operation), input, schema_id)?;
    if let Some(milliseconds) = timeout_ms {
        request = request.timeout(Duration::from_millis(milliseconds));
    }
    career.call(request.mode(mode).cancel_on(cancel)).await
}

fn say(message: &impl Serialize) -> Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(io::stdout().write_all(&line)?)
}
