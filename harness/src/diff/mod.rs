//! What changed between two Cores, and recording a Core for later.
//!
//! Each side becomes a [`Snapshot`]: what a release file holds, and a baseline of its schemas and
//! of its answers to the requests of the Core cases. A live Core is asked, and a release that was
//! captured is read from disk. A [`Diff`] compares two snapshots, and a [`Capture`] stores one.
//!
//! Live and stored snapshots have one form and are compared by the same digests, so both find the
//! same changes. A live one also keeps the values behind its digests, to say where they differ.

mod answer;
mod baseline;
mod capture;
mod change;
mod describe;
mod digest;
mod gap;
mod observe;
mod release;
mod report;
mod schema;
mod snapshot;
mod terminal;
mod walk;

pub(crate) use self::{capture::Capture, report::Diff, snapshot::Snapshot};
