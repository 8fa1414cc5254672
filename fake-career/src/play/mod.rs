//! Being the fake: find the script, take its role, and follow its faults.

mod descendant;
mod npm;
mod outlet;
mod part;
mod performer;
mod watchdog;

use std::{env, io, process};

use self::{part::Part, performer::Performer};
use crate::Script;

/// The exit status of a fake that could not follow its script, or that outlived its stage.
const BROKEN: i32 = 125;

/// If a script lies beside this executable, plays it and never returns.
///
/// Call this first in `main`, before any thread or runtime is started.
pub fn run_if_staged() {
    match play() {
        Ok(None) => {}
        Ok(Some(status)) => process::exit(status),
        Err(error) => {
            eprintln!("fake-career cannot follow its script: {error}");
            process::exit(BROKEN)
        }
    }
}

fn play() -> io::Result<Option<i32>> {
    let Ok(executable) = crate::os::this_executable() else { return Ok(None) };
    let Some(script) = Script::beside(&executable)? else { return Ok(None) };
    let part = Part::cast(executable, script, env::args_os())?;
    Performer::enter(part)?.perform().map(Some)
}
