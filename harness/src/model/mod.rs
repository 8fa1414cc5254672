//! The [`Report`] of a run, and the values that it is made of.
//!
//! A check ends in an [`Outcome`], which becomes a [`CaseResult`]. An [`Overview`] arranges one
//! report, or the reports of a matrix, for the output formats.

mod case_result;
mod column;
mod coverage;
mod display_status;
mod evidence;
mod finding;
mod outcome;
mod overview;
mod partition;
mod report;
mod stored;

pub use case_result::{CaseResult, Moment, Status};
pub(crate) use column::{Column, Place};
pub use coverage::{Coverage, Standing};
pub(crate) use display_status::{DisplayStatus, Tally, Tone};
pub use evidence::{Core, CoreKind, Execution, Scope};
pub use finding::{Check, Finding};
pub(crate) use outcome::{NotPassed, Outcome};
pub(crate) use overview::{Account, Group, Overview, Row};
pub(crate) use partition::Partition;
pub use report::{Adapter, Report, Verdict};
