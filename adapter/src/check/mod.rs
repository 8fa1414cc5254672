//! Every decision about what a child printed, as a function on values.
//!
//! Nothing here touches a process or a file. A host that runs Core by other means can use these
//! to judge it by the same rules.

mod bundle;
mod catalog;
mod envelope;
mod json;
mod manifest;
mod npm_failure;
mod npm_output;
mod result;

pub use bundle::bundle;
pub use catalog::catalog;
pub use envelope::Envelope;
pub(crate) use json::is_object;
pub use manifest::manifest;
pub(crate) use npm_failure::npm_failure;
pub use npm_output::npm_output;
pub use result::{OutputLimits, result};
