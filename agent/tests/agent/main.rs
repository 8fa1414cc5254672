//! The library, the session and the program, against the fake Core.

mod chats;
mod commands;
mod fixture;
mod library;
mod mcp;
mod pdf;
mod pi;
#[cfg(unix)]
mod process;
mod refusals;
mod resets;
mod saving;
mod serve;
mod workflow;

use std::process::ExitCode;

fn main() -> ExitCode {
    fake_career::run_if_staged();
    test_support::run_tests()
}
