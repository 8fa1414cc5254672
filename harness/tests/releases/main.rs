//! `diff` and `capture`, through the command line.

mod answers;
mod bad_input;
mod capture;
mod catalog;
#[path = "../common/mod.rs"]
mod common;
mod effect;
mod own_corpus;
mod real;
mod stored;
mod support;
