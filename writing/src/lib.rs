//! Send one text to a model through Pi, only after an explicit confirmation.
//!
//! [`Runner::prepare`] reads Pi's installation and settings, starts nothing, and returns a
//! [`Preview`] of where a text would go, with a [`Fingerprint`] of all that decides it.
//! [`Runner::confirm`] exchanges that fingerprint for a [`Confirmed`] action, which is the only
//! thing that can send. The send runs Pi once, with no tools, context files or session, and follows
//! its events in a [`Transcript`]. An [`Answer`] comes back only from one complete, successful turn
//! under a fingerprint that still holds.
//!
//! ```no_run
//! # async fn demo() -> Result<(), pi_writing::Error> {
//! use pi_writing::{Action, CancellationToken, Environment, Runner, Source};
//!
//! let runner = Runner::new(Environment::of_this_process());
//! let preview = runner.prepare(Action::ImproveWriting)?;
//! // Show the preview and the text to the user, and go on only if they agree.
//! let confirmed = runner.confirm(Action::ImproveWriting, preview.fingerprint)?;
//! let answer = confirmed.send(&Source::new("Teh draft.")?, &CancellationToken::new()).await?;
//! println!("{}", answer.text);
//! # Ok(()) }
//! ```
//!
//! This is no sandbox: Node, Pi and Pi's global configuration are trusted.

mod action;
mod choice;
mod error;
mod file;
mod fingerprint;
mod limits;
mod os;
mod pi;
mod plan;
mod runner;
mod source;
mod stream;
mod workdir;

pub use action::{Action, Disposition};
pub use choice::{Choice, Thinking};
pub use error::{Code, Error};
pub use fingerprint::Fingerprint;
pub use limits::RunLimits;
pub use plan::Preview;
pub use process_boundary::{CancellationToken, Environment};
pub use runner::{Answer, Confirmed, Runner};
pub use source::Source;
pub use stream::Transcript;
