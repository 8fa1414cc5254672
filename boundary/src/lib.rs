//! Run one child process within bounds, and end its whole tree.
//!
//! A [`Program`] is spawned with no shell, into a process group (Unix) or job object (Windows) of
//! its own. [`Child::run`] then moves stdin, stdout and stderr at once under one set of
//! [`Bounds`], and returns an [`Outcome`] only after every member of that tree has been ended.
//! [`Child::stream`] does the same while handing over stdout as it arrives, and
//! [`Child::into_parts`] gives the pipes to a caller that holds a conversation. Dropping any of
//! them kills the tree at once.
//!
//! ```no_run
//! # async fn demo() -> Result<(), process_boundary::SpawnError> {
//! use std::time::Duration;
//! use process_boundary::{Bounds, CancellationToken, Ending, Program};
//!
//! let bounds = Bounds::within(Duration::from_secs(5)).stdout(4096);
//! let child = Program::new("/bin/cat").spawn()?;
//! let outcome = child.run(b"hello", bounds, &CancellationToken::new()).await;
//! assert_eq!((outcome.ending, &outcome.stdout[..]), (Ending::Exited(0), &b"hello"[..]));
//! # Ok(()) }
//! ```
//!
//! The crate reads no global state unless asked: a child gets the [`Environment`] that it is
//! given, and nothing else.

mod bounds;
mod child;
mod environment;
mod interrupt;
mod node;
mod os;
mod outcome;
mod program;
mod tree;

pub use bounds::Bounds;
pub use child::{Child, Pipes};
pub use environment::Environment;
pub use interrupt::cancel_on_interrupt;
pub use node::{NodeError, real_node};
pub use os::{is_executable, is_exhaustion};
pub use outcome::{Ending, Outcome, Stop};
pub use program::{Program, SpawnError};
pub use tokio_util::sync::CancellationToken;
pub use tree::Tree;
