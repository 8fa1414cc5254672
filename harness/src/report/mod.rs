//! What a run found: one model, and the formats that render it.

mod case_result;
mod column;
mod coverage;
pub(crate) mod coverage_lines;
mod evidence;
mod finding;
pub(crate) mod github;
pub(crate) mod html;
pub(crate) mod junit;
mod outcome;
mod overview;
mod progress;
mod run_report;
mod stored;
pub(crate) mod terminal;

pub(crate) use case_result::Judgement;
pub use case_result::{CaseResult, Moment, Status};
pub(crate) use column::{Column, Place};
pub use coverage::{Coverage, Standing};
pub use evidence::{Core, CoreKind, Execution, Scope};
pub use finding::{Check, Finding};
pub(crate) use outcome::{Outcome, Tone};
pub(crate) use overview::Overview;
pub(crate) use progress::Progress;
pub use run_report::{Adapter, Report, Verdict};
