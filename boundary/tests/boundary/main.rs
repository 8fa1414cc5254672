//! The boundary around real processes. This executable is also the child, in the fake's role.

mod ending;
mod environment;
mod spawning;
mod streams;
mod world;

use std::process::ExitCode;

fn main() -> ExitCode {
    fake_career::run_if_staged();
    test_support::run_tests()
}
