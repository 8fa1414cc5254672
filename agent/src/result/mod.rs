//! What is shown of Core's results.
//!
//! A result is kept as the text that Core wrote, and never as a tree, which would take several
//! times the memory. Each view reads the members that it needs and steps over the rest.

mod assisted;
mod detail;
mod projection;
mod scored;
mod summary;

pub(crate) use assisted::VariantReview;
pub(crate) use detail::Detail;
pub(crate) use projection::read;
pub(crate) use summary::{AnyProjection, Summary};
#[cfg(feature = "cli")]
pub(crate) use {
    projection::{Authority, Projection},
    scored::{Analysis, Certainty, Confidence, Match},
};
