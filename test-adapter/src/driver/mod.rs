//! The driver: it talks to the harness on stdin and stdout, and runs each call on its own thread.

mod open_calls;
mod protocol;

use std::io::{self, Write};
use std::{env, thread};

use self::open_calls::OpenCalls;
use self::protocol::{FromDriver, FromHarness, Start};
use crate::adapter::Adapter;
use crate::environment::Environment;
use crate::os;
use crate::release::Release;
use crate::route::Host;

/// Answers the harness until it closes stdin.
pub(crate) fn serve() -> io::Result<()> {
    os::hide_inherited_descriptors()?;
    let (adapter, environment) = match receive()? {
        Some(FromHarness::Start(message)) => start(message)?,
        Some(_) => return Err(io::Error::other("the first line is not `start`")),
        None => return Ok(()),
    };
    let calls = OpenCalls::default();
    thread::scope(|scope| {
        let ended = dispatch(scope, &adapter, &calls, environment);
        calls.cancel_all();
        ended
    })
}

fn start(message: Start) -> io::Result<(Adapter, Environment)> {
    let Start { release, release_file, cwd, env, package_root, node } = message;
    let release = Release::load(&release, release_file.as_deref())?;
    env::set_current_dir(cwd)?;
    send(&FromDriver::Hello {
        protocol: protocol::VERSION,
        name: env!("CARGO_PKG_NAME"),
        version: env!("CARGO_PKG_VERSION"),
        release: &release.version,
        features: &["package-local", "acquisition", "cancel", "concurrent"],
    })?;
    Ok((Adapter::new(Host { release, package_root, node }), env))
}

fn dispatch<'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    adapter: &'scope Adapter,
    calls: &'scope OpenCalls,
    mut environment: Environment,
) -> io::Result<()> {
    while let Some(message) = receive()? {
        match message {
            FromHarness::Start(_) => return Err(io::Error::other("`start` came twice")),
            FromHarness::Env { env } => environment = env,
            FromHarness::Cancel { id } => calls.cancel(id),
            FromHarness::Invoke { id, call } => {
                let (cancel, environment) = (calls.open(id), environment.clone());
                scope.spawn(move || {
                    let answer = adapter.call(call, &environment, &cancel);
                    let id = calls.close(id);
                    // If the harness has gone, the end of stdin ends the driver.
                    let _ = send(&match answer {
                        Ok(json) => FromDriver::Result { id, json },
                        Err(error) => FromDriver::Error { id, error },
                    });
                });
            }
        }
    }
    Ok(())
}

fn receive() -> io::Result<Option<FromHarness>> {
    for line in io::stdin().lines() {
        let line = line?;
        if !line.trim().is_empty() {
            return Ok(Some(serde_json::from_str(&line)?));
        }
    }
    Ok(None)
}

fn send(message: &FromDriver<'_>) -> io::Result<()> {
    // `Value` prints through code that is optimised even in a debug build, and a result can be 32 MiB.
    let line = serde_json::to_value(message)?.to_string() + "\n";
    io::stdout().write_all(line.as_bytes())
}
