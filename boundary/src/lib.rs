//! Run one child process within bounds, and end its whole tree.
//!
//! A [`Program`] is spawned with no shell, into a process group (Unix) or job object (Windows) of
//! its own. [`Child::run`] then moves stdin, stdout and stderr at once under one set of
//! [`Bounds`], and returns an [`Outcome`] only after every member of that tree has been ended.
//! [`Child::stream`] does the same while handing over stdout as it arrives, and
//! [`Child::into_parts`] gives the pipes to a caller that exchanges many messages. Dropping any of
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
//! A child gets the [`Environment`] that it is given and its three pipes. On Unix it inherits no
//! other descriptor, and no ignored or blocked signal. Deadlines run on the clock in [`time`], which
//! stands still while this process is suspended.
//!
//! Running a child changes nothing in the host. A command-line program also calls
//! [`prepare_process`] and [`cancel_on_interrupt`], and prints through [`stdout`].

mod bounds;
mod child;
mod environment;
mod node;
mod os;
mod outcome;
mod process;
mod program;
mod stdio;
pub mod time;
mod tree;

pub use bounds::Bounds;
pub use child::{Child, Pipes};
pub use environment::Environment;
pub use node::{NodeError, real_node};
pub use os::{is_executable, is_exhaustion};
pub use outcome::{Ending, Outcome, Stop};
pub use process::{cancel_on_interrupt, prepare_process};
pub use program::{Program, SpawnError};
pub use stdio::{StandardOutput, Stdin, stderr, stdin, stdout};
pub use tokio_util::sync::CancellationToken;
pub use tree::Tree;
