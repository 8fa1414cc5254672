//! The report formats and the gate, through the command line.

mod bad_input;
mod claims;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod formats;
mod gate;
mod hostile;
mod quick_loop;
mod runs;
mod samples;
mod signals;
