//! The lines of the driver protocol.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::environment::Environment;
use crate::error::Error;
use crate::request::Call;

pub(super) const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum FromHarness {
    Start(Start),
    Invoke {
        id: u64,
        #[serde(flatten)]
        call: Call,
    },
    Cancel {
        id: u64,
    },
    Env {
        env: Environment,
    },
}

#[derive(Deserialize)]
pub(super) struct Start {
    pub(super) release: String,
    pub(super) release_file: Option<PathBuf>,
    pub(super) cwd: PathBuf,
    pub(super) env: Environment,
    pub(super) package_root: Option<PathBuf>,
    pub(super) node: Option<PathBuf>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum FromDriver<'a> {
    Hello {
        protocol: u32,
        name: &'a str,
        version: &'a str,
        release: &'a str,
        features: &'a [&'a str],
    },
    Result {
        id: u64,
        json: String,
    },
    Error {
        id: u64,
        error: Error,
    },
}
