//! Tests with real child processes. This executable is also the child, in the fake's role.

mod ending;
mod environment;
mod fixture;
mod spawning;
mod streams;

use std::process::ExitCode;

fn main() -> ExitCode {
    fake_career::run_if_staged();
    test_support::run_tests()
}
