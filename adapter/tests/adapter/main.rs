//! Tests of what no driver can reach: the Rust API, the command line, and the real Core and npm.
//!
//! The contract itself is checked by the conformance cases.

mod builder;
mod command;
mod dropping;
mod fixture;
mod footprint;
#[cfg(unix)]
mod inheritance;
mod oracle;
#[cfg(unix)]
mod os;
mod privacy;
mod properties;
mod real;
mod search;
#[path = "../../examples/soak/soak/mod.rs"]
mod soak;
mod standby;

use std::{env, process::ExitCode};

/// Has this executable do a short soak, which needs a process of its own.
const SOAK_FLAG: &str = "--soak";

fn main() -> ExitCode {
    fake_career::run_if_staged();
    if env::args().any(|argument| argument == SOAK_FLAG) {
        soak::run(300).unwrap();
        return ExitCode::SUCCESS;
    }
    #[cfg(unix)]
    inheritance::be_a_host_if_asked();
    test_support::run_tests()
}
