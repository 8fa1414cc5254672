//! Both ends of the driver protocol: the harness's [`Connection`] to any driver, and the
//! [`built_in`] driver of the Rust adapter.

pub(crate) mod built_in;
mod command;
mod connection;
mod reader;
mod stderr;

pub(crate) use command::{CommandLine, DriverCommand};
pub(crate) use connection::{CallAnswer, Connection};

/// A driver broke the protocol, crashed or hung. The text says how.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct DriverFault(pub(crate) String);
