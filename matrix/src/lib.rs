//! What is known about Career Core, as typed data: its eight [`Target`]s, and each [`Release`].
//!
//! A release is one JSON file. Those in `data/releases/` are built in, and any other can be read
//! from disk, so adopting a new Core needs no change to Rust.

mod catalog;
mod native;
mod operation;
mod release;
mod target;

pub use catalog::{Availability, Catalog, CatalogSchema, Descriptor, Transport};
pub use native::Native;
pub use operation::Operation;
pub use release::{Defect, Launcher, Release, ReleaseError, Schema};
pub use semver::Version;
pub use target::{Arch, Libc, Os, Target};
