//! Core's answers, and what a change to one means.
//!
//! A [`LiveAnswer`] holds what a Core printed, and a [`StoredAnswer`] only digests of it. Comparing
//! two gives [`AnswerChange`]s, which a [`ChangeTally`] adds up over all requests.

mod compare;
mod live;
mod stored;
mod tally;
mod wording;

pub(super) use self::{
    compare::{AnswerChange, EitherAnswer},
    live::LiveAnswer,
    stored::{Conclusion, Ending, StoredAnswer},
    tally::{ChangeTally, VariedSide, VaryingValue},
};
