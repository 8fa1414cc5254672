//! What is known about Pi: where it is installed, how it is configured, and how it is started.
//!
//! Pi refuses very little. It reroutes, clamps and guesses without a trace in its events, so all of
//! that has to be ruled out here, beforehand. The rules hold for one version.

mod config;
mod ending;
mod install;
mod invocation;
mod models;
mod node;

pub(crate) use config::Config;
pub(crate) use ending::check_ending;
pub(crate) use install::Install;
pub(crate) use invocation::Invocation;
pub(crate) use models::Models;
pub(crate) use node::Node;

/// A macro, so that constant messages can name the version too.
macro_rules! version {
    () => {
        "0.85.1"
    };
}
use version;

pub(crate) const VERSION: &str = version!();
pub(crate) const PROVIDER: &str = "openai-codex";
pub(crate) const API: &str = "openai-codex-responses";

const AGENT_DIR_VARIABLE: &str = "PI_CODING_AGENT_DIR";
