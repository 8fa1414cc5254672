//! A run: choose the cases, open a [`RunContext`], and share the cases among workers.

mod calibration;
mod context;
pub(crate) mod known_failures;
mod last_failures;
mod options;
pub(crate) mod report;
mod schedule;
mod selection;
mod unknown_names;
mod worker;

pub(crate) use context::RunContext;
pub(crate) use last_failures::LastFailures;
pub(crate) use options::Options;
pub(crate) use schedule::Schedule;
pub(crate) use selection::Selection;
pub(crate) use worker::Worker;

/// A runtime for the calling thread.
pub(crate) fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
