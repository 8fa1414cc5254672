//! The command line.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::bug::{Bug, PLANTED};
use crate::driver;

const USAGE: &str = "usage: career-test-adapter [--bug NAME | --list-bugs | --describe-bugs]";

/// Runs the command with this process's arguments.
pub fn main() -> ExitCode {
    crate::os::keep_exit_statuses();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &[&str]) -> io::Result<()> {
    match arguments {
        [] => driver::serve(),
        ["--bug", name] => {
            let unknown = || io::Error::other(format!("no bug is named `{name}`; see --list-bugs"));
            Bug::named(name).ok_or_else(unknown)?.switch_on();
            driver::serve()
        }
        ["--list-bugs"] => PLANTED
            .iter()
            .try_for_each(|entry| writeln!(io::stdout(), "{} {}", entry.round, entry.bug.name())),
        ["--describe-bugs"] => {
            PLANTED.iter().try_for_each(|entry| writeln!(io::stdout(), "{entry}"))
        }
        _ => Err(io::Error::other(USAGE)),
    }
}
