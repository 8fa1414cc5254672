//! Career Core for agents: the `career_run` tool, the raw tools and a resume library.
//!
//! A model should not carry a resume and a 15 kB result through its context to ask one question.
//! So a [`Session`] gives it handles. `context` lists the resumes of a [`Library`]; a command such
//! as `analyze` reads one, calls Core, keeps the whole result in memory, and replies with a
//! summary and a new [`Handle`]; `detail` gives one part of a kept result. No reply passes 50,000
//! bytes: a longer text is given in parts.
//!
//! ```no_run
//! # async fn demo() -> Result<(), career_agent::Error> {
//! use career_adapter::Career;
//! use career_agent::{Library, Session, Settings};
//! use serde_json::json;
//!
//! let library = Library::new(["resumes"]);
//! let session = Session::new(Career::new(), Settings { library, ..Settings::default() });
//! session.run(json!({"command": "consent", "payload": "approve"})).await?;
//! println!("{}", session.run(json!({"command": "context"})).await?);
//! # Ok(()) }
//! ```
//!
//! A host offers each [`Tool`] to its model, passes the model's arguments to [`Session::call`],
//! and hands back the reply or the [`Error`]'s JSON. To cancel a call, drop its future: that ends
//! Core and stores nothing. A host that can put a [`Question`] to its user, about consent or a file
//! to save, uses [`Session::call_or_ask`].

mod arguments;
#[cfg(feature = "cli")]
pub mod cli;
mod error;
mod handle;
mod input;
mod library;
mod result;
mod session;
mod tool;
mod variant;

pub use error::{Error, Refusal};
pub use handle::Handle;
pub use library::{
    Cause, Document, Edit, Files, Format, Library, Listing, Notice, Original, Scan, VARIANT_MARK,
    mark_path,
};
pub use session::{
    Application, ApplicationStatus, Persistence, Question, Session, Settings, Step, UserAnswer,
};
pub use tool::Tool;
