//! The boundary around real processes. This executable is also the child, in the fake's role.

#[macro_use]
extern crate fake_career;

mod ending;
mod environment;
mod spawning;
mod streams;
mod world;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    fake_career::run_if_staged();
    let modules = [ending::trials(), environment::trials(), spawning::trials(), streams::trials()];
    libtest_mimic::run(&Arguments::from_args(), modules.into_iter().flatten().collect()).exit_code()
}
