//! Finding a Core that may be given a document.
//!
//! A [`search`] tries each [`CoreSource`] in order. What it finds is a `Candidate`, and only the
//! [`probe`] turns one into a [`Route`]. The [`Resolver`] remembers that route, and lets
//! concurrent callers wait for one [`shared`] search.

mod evidence;
mod launcher;
mod probe;
mod resolver;
mod route;
mod search;
mod shared;

pub use evidence::Evidence;
pub(crate) use probe::Route;
pub(crate) use resolver::Resolver;
pub use route::CoreSource;
pub use search::Diagnosis;

const OVERRIDE_VARIABLE: &str = "CAREER_CLI_PATH";
