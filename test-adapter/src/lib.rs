//! An adapter and its driver that meet the whole contract, until `--bug NAME` switches a bug on.
//!
//! It is written from the contract alone, and shares no code with the rest of the workspace. The
//! share of its bugs that the cases catch therefore says what a PASS is worth.
//!
//! A call goes through these modules in order:
//!
//! 1. `driver` reads it from the harness and hands it to `adapter` on a thread of its own.
//! 2. `request` checks it.
//! 3. `route` finds a Core, with the help of `npm`, and `probe` checks that Core.
//! 4. `process` runs the operation.
//! 5. `answer` turns what the child did into a result or an error.
//!
//! Every line that departs from the contract stands behind a `Bug::Name.is_on()`. See `bug`.

#![cfg(unix)]

mod adapter;
mod answer;
mod bug;
mod cancel;
mod cli;
mod driver;
mod environment;
mod error;
mod json;
mod npm;
mod os;
mod probe;
mod process;
mod release;
mod request;
mod route;

pub use cli::main;
