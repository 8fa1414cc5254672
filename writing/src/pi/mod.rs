//! What is known about Pi: where it is installed, how it is configured, and how it is started.
//!
//! Pi's settings can send a text to another address, model or thinking level, and its events do not
//! show that. So this module rules such settings out before Pi starts. Its rules are known to hold
//! only for the releases in `data/pi-releases.json`.

mod config;
mod failure;
mod install;
mod invocation;
mod models;
mod node;
mod release;

pub(crate) use config::PiConfig;
pub(crate) use failure::check_ending;
pub(crate) use install::Install;
pub(crate) use invocation::Invocation;
pub(crate) use models::Models;
pub(crate) use node::Node;
use release::PiRelease;

pub(crate) const PROVIDER: &str = "openai-codex";
pub(crate) const API: &str = "openai-codex-responses";

const AGENT_DIR_VARIABLE: &str = "PI_CODING_AGENT_DIR";
