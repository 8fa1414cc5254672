//! The `career-agent` program. All but its allocator is in [`career_agent::cli`].

use std::{alloc::System, process::ExitCode};

use cap::Cap;

/// Lets the PDF reader bound its own heap alike on every system. No `rlimit` does so on macOS.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

fn main() -> ExitCode {
    career_agent::cli::main(&HEAP)
}
