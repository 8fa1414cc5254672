//! Opening a [`Core`] and calling it.
//!
//! A [`CoreOpener`] turns a [`CoreChoice`] into a [`Core`]. Each call runs in empty folders of its
//! own, within bounds, and its output is read as a [`Reply`]. A call that is not well formed is a
//! [`breach`] of the requirement that says so.

mod breach;
mod calls;
mod choice;
mod delivery;
mod install;
mod open;
mod reply;
mod scratch;

pub(crate) use self::{
    breach::{about, breach, breached_requirement, quote, require},
    calls::{Core, CoreCommand, ERROR_SCHEMA, RunMode, describe_schema_error},
    choice::CoreChoice,
    delivery::PIPE_FILLER,
    install::Install,
    open::CoreOpener,
    reply::{Reply, describe_error, exit_status},
};
