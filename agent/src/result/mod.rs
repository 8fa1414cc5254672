//! A [`Summary`] and a [`Detail`] are the views of a result of Core's.
//!
//! A result is kept as the text that Core wrote, and never as a tree, which would take several
//! times the memory. Each view reads the members that it needs and steps over the rest.

mod assisted;
mod detail;
mod discard;
mod projection;
mod scored;
mod summary;
mod vacancy;

pub(crate) use assisted::{VariantReview, VariantText};
pub(crate) use detail::{Detail, Labels, SectionValue};
pub(crate) use discard::ProposedEdit;
pub(crate) use projection::parse_result_part;
#[cfg(feature = "cli")]
pub(crate) use scored::{Analysis, Certainty, Match};
pub(crate) use summary::{AnyProjection, Summary};
pub(crate) use vacancy::Normalization;
