//! The arguments that a model passes to each tool, and their checks.

mod object;
pub(crate) mod payload;
pub(crate) mod raw;
mod run;

pub(crate) use run::{Arguments, Command};
