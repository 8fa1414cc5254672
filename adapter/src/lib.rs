//! Call Career Core safely.
//!
//! ```no_run
//! use career_adapter::{Career, Operation, Request};
//!
//! # async fn demo(json: String) -> Result<(), career_adapter::Error> {
//! let career = Career::new();
//! let analysis = career.call(Request::document(Operation::ResumeAnalyze, json)?).await?;
//! println!("{}", analysis.as_str());
//! # Ok(()) }
//! ```
//!
//! # How a call works
//!
//! 1. The [`Request`] is checked against the [`Release`]. A bad one starts nothing.
//! 2. A route to Core is found: `CAREER_CLI_PATH`, `career` on `PATH`, a launcher under the
//!    package root, or the exact package acquired with npm. `PI_OFFLINE=1` rules out the last.
//! 3. The route is probed, with no private input: its catalog and schema bundles must be the
//!    release's. A route that passes is remembered until its files change.
//! 4. Core runs with an allowlisted environment, under a deadline and byte ceilings. Its whole
//!    process tree has been ended when the call returns, and is killed if the future is dropped.
//! 5. Its output is judged. An [`Output`] is Core's exact bytes; an [`Error`] is a code and a fixed
//!    message, and never holds a document, a path or a child's text.
//!
//! Calls need a Tokio runtime with I/O and time enabled.

mod builder;
mod career;
pub mod check;
mod config;
mod error;
mod mirror;
mod npm;
mod os;
mod output;
mod request;
mod resolve;
mod standby;

pub use builder::Builder;
pub use career::Career;
pub use career_matrix::{Operation, Release};
pub use error::{Error, ErrorCode};
#[cfg(feature = "clap")]
pub use mirror::MirrorArgs;
pub use mirror::{InvalidMirror, Mirror};
pub use output::Output;
pub use process_boundary::{CancellationToken, Environment};
pub use request::{Mode, Request};
pub use resolve::{CoreSource, Diagnosis, Evidence};
pub use standby::Standby;
