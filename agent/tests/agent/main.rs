//! The library, the session and the program, against the fake Core.

#[macro_use]
extern crate fake_career;

mod commands;
mod library;
mod pdf;
mod refusals;
mod resets;
mod serve;
mod workflow;
mod world;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    fake_career::run_if_staged();
    let modules = [
        commands::trials(),
        library::trials(),
        pdf::trials(),
        refusals::trials(),
        resets::trials(),
        serve::trials(),
        workflow::trials(),
    ];
    libtest_mimic::run(&Arguments::from_args(), modules.into_iter().flatten().collect()).exit_code()
}
