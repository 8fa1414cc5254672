//! The output formats. Each is a function of the [`model`](crate::model).

pub(crate) mod coverage;
pub(crate) mod explanation;
pub(crate) mod github;
pub(crate) mod html;
pub(crate) mod junit;
pub(crate) mod style;
pub(crate) mod terminal;
