//! Running as the fake: an [`Invocation`] says what this process stands in for, and a
//! [`ScriptRunner`] carries out its actions.

mod descendant;
mod invocation;
mod node;
mod npm;
mod runner;
mod streams;
mod watchdog;

use std::{env, io, process};

use self::{invocation::Invocation, runner::ScriptRunner};
use crate::Script;

/// The exit status of a fake that could not follow its script, or that outlived its stage.
const BROKEN: i32 = 125;

/// If a script lies beside this executable, follows it and never returns.
///
/// Call this first in `main`, before any thread or runtime is started.
pub fn run_if_staged() {
    match follow_script() {
        Ok(None) => {}
        Ok(Some(status)) => process::exit(status),
        Err(error) => {
            eprintln!("fake-career cannot follow its script: {error}");
            process::exit(BROKEN)
        }
    }
}

fn follow_script() -> io::Result<Option<i32>> {
    let Ok(executable) = crate::os::this_executable() else { return Ok(None) };
    let Some(script) = Script::beside(&executable)? else { return Ok(None) };
    let invocation = Invocation::parse(executable, script, env::args_os())?;
    ScriptRunner::new(invocation)?.run().map(Some)
}
