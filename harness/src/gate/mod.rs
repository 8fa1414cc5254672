//! The gate: whether a set of reports, taken together, certifies a release on its targets.
//!
//! [`plan`] says which runs a CI matrix must make. [`Matrix`] reads their reports and sorts them
//! into columns, [`rules`] finds what is wrong with the set, and a [`Gate`] is the answer.

mod matrix;
pub(crate) mod plan;
mod problem;
mod rules;
mod shards;
mod targets;

pub(crate) use matrix::{Gate, Matrix};
