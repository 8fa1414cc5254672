//! Takes the text out of PDF and Word files. It runs only in the reader's process.
//!
//! The aim is the text that the author would have typed: a line for each paragraph or bullet, the
//! cells of a row joined by ` | `, and one column after another.

pub(crate) mod docx;
mod lines;
pub(crate) mod pdf;
