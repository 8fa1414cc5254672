//! The report formats and the gate, through the command line.

mod bad_input;
#[path = "../common/mod.rs"]
mod common;
mod formats;
mod gate;
mod hostile;
mod runs;
mod samples;
