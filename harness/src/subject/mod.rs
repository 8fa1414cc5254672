//! The programs under test, and how the harness starts them and talks to them.

pub(crate) mod core;
pub(crate) mod driver;
