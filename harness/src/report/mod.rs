//! What a run found: one model, and the formats that render it.

mod case_result;
mod coverage;
pub(crate) mod coverage_lines;
mod evidence;
mod finding;
mod run_report;
pub(crate) mod terminal;

pub(crate) use case_result::Judgement;
pub use case_result::{CaseResult, Moment, Status};
pub use coverage::{Coverage, Standing};
pub use evidence::{Core, CoreKind, Execution, Scope};
pub use finding::{Check, Finding};
pub use run_report::{Adapter, Report, Verdict};
