//! The answers that the real Core would give.
