//! Core and package cases, through the command line, against a fake that is broken on purpose.

mod bad_input;
mod launcher;
mod meaning;
mod new_release;
mod npm;
mod proofs;
mod real;
mod support;
