//! Opening a [`Core`] and calling it.
//!
//! A [`CoreOpener`] turns a [`CoreChoice`] into a [`Core`]. Each call runs in empty folders of its
//! own, within bounds, and its output is read as a [`Reply`]. A call that is not well formed is a
//! [`requirement_failure`], which names the requirement that it breaks.

mod breach;
mod calls;
mod choice;
mod command;
mod delivery;
mod install;
mod open;
mod reply;
mod scratch;

pub(crate) use self::{
    breach::{breached_requirement, name_subject_in_failure, quote, require, requirement_failure},
    calls::{Core, ERROR_SCHEMA, RunMode, describe_schema_error},
    choice::CoreChoice,
    command::CoreCommand,
    delivery::PIPE_FILLER,
    install::Install,
    open::CoreOpener,
    reply::{Reply, describe_error, exit_status},
};
