//! Running one case and judging it. Each check ends in an [`Outcome`](crate::model::Outcome).

pub(crate) mod adapter;
pub(crate) mod core;
