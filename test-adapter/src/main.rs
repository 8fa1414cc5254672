//! The `career-test-adapter` command.

use std::process::ExitCode;

#[cfg(unix)]
fn main() -> ExitCode {
    career_test_adapter::main()
}

#[cfg(not(unix))]
fn main() -> ExitCode {
    eprintln!("error: career-test-adapter runs only on Unix");
    ExitCode::from(2)
}
