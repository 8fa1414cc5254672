//! Core's answers to the requests of the Core cases, and what a change to one means.

mod compare;
mod record;

use std::collections::BTreeMap;

pub(super) use self::{
    compare::{Coverage, compare},
    record::{Answer, Ending},
};
use super::digest::Digest;

/// By the digest of the request. A case may be renamed, edited or removed after its answer was
/// stored, so its id cannot tell whether two Cores were asked the same thing.
pub(super) type Answers = BTreeMap<Digest, Answer>;
