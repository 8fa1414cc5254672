//! The conformance harness: load, stage, drive, judge, report.
//!
//! A run loads its cases, shakes hands with the driver to settle the release, and then gives the
//! cases to parallel workers. For each adapter case a worker stages a world of fakes on disk, starts
//! a driver in it, plays the case's steps, and judges the answers against the case and the fakes'
//! journal. What comes out is one [`report::Report`], which every output format only renders.
//!
//! The adapter under test is never asked what the right answer is.
//!
//! A Rust adapter can have the cases as its own tests: see [`Tests`].

mod check;
#[doc(hidden)]
pub mod cli;
mod diff;
mod export;
mod gate;
mod host;
mod libtest;
mod model;
mod os;
pub mod protocol;
mod render;
mod run;
mod subject;
mod temp;
mod text;

pub use libtest::Tests;

/// The types of the report that `run --json` writes.
pub mod report {
    pub use crate::model::{
        Adapter, CaseResult, Check, Core, CoreKind, Coverage, Execution, Finding, Moment, Report,
        Scope, Standing, Status, Verdict,
    };
}
