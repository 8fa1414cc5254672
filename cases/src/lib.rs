//! The conformance cases and the requirements that they cover, as typed data.
//!
//! Cases are TOML, one file a topic, embedded from `data/`. A [`Suite`] holds them together with
//! any of a user's own. Each [`Case`] has the same header, and a [`Body`] that depends on what it
//! tests. Nothing here runs anything.

pub mod adapter;
mod case;
pub mod core;
pub mod corpus;
mod file;
pub mod package;
mod requirement;
mod schema;
mod suite;

pub use case::{Body, Case, CaseId, Platform, Subject};
pub use file::LoadError;
pub use requirement::{Level, Requirement, RequirementId};
pub use schema::file_schema;
pub use suite::{Suite, read_text, sample};

use include_dir::{Dir, include_dir};

/// The text in every private input, which must show up nowhere else. Files write it `${canary}`.
pub const CANARY: &str = "canary-5f1d7c0e9b";

static DATA: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data");
