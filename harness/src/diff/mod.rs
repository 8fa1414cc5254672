//! What changed between two Cores, and recording a Core for later.
//!
//! Each [`Side`] is a live Core, or a release that was captured with its baseline. A [`Comparison`]
//! sends both the requests of the Core cases, the built-in corpus and any [`OwnCorpus`], and ends in
//! a [`Diff`], which the [`render`] formats show. A [`Capture`] stores one side.
//!
//! Each pair of answers is compared as it arrives and then dropped, so memory does not grow with the
//! number of requests. Two live answers are compared by value. Against a baseline, which holds no
//! text, a live answer is reduced to the same digests first.

mod answer;
mod baseline;
mod capture;
mod change;
mod comparison;
mod counts;
mod describe;
mod digest;
mod effect;
mod findings;
mod not_compared;
mod own_corpus;
mod performance;
mod release;
pub(crate) mod render;
mod report;
mod request;
mod schema;
mod side;
mod source;
mod walk;

pub(crate) use self::{
    capture::Capture,
    comparison::Comparison,
    own_corpus::OwnCorpus,
    performance::Usage,
    report::{Diff, DiffVerdict},
    side::{Side, SideChoice},
};
