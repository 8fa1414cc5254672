//! A stand-in for Career Core.

mod answer;
pub mod honest;

pub use answer::Answer;
