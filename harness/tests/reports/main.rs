//! The report formats and the gate, through the command line.

mod bad_input;
mod desk;
mod formats;
mod gate;
mod hostile;
mod runs;
