//! The [`Report`] of a run, and the values that it is made of.
//!
//! A check ends in an [`Outcome`], which becomes a [`CaseResult`]. An [`Overview`] arranges one
//! report, or the reports of a matrix, for the output formats.

mod case_result;
mod cause;
mod column;
mod coverage;
mod display_status;
mod evidence;
mod finding;
pub(crate) mod not_certified;
mod outcome;
mod overview;
mod partition;
mod report;
pub(crate) mod stored;

pub(crate) use case_result::Area;
pub use case_result::{CaseResult, Status};
pub(crate) use cause::{Cause, SharedResult};
pub(crate) use column::{Column, ColumnKey};
pub use coverage::{Coverage, Standing};
pub(crate) use display_status::{DisplayStatus, Tally, Tone};
pub use evidence::{Core, CoreKind, Execution, Scope};
pub use finding::{Check, Finding, Moment};
pub(crate) use outcome::{NotPassed, Outcome};
pub(crate) use overview::{Group, Overview, Row};
pub(crate) use partition::Partition;
pub use report::{Adapter, Report, Verdict};
