//! `measure` is how `diff` learns what one call of Core uses. It is not for users.

use std::{ffi::OsString, process::ExitCode};

use anyhow::Result;

use super::stdout::print;
use crate::diff::Usage;

#[derive(clap::Args)]
pub(super) struct Measure {
    program: OsString,
    arguments: Vec<OsString>,
}

impl Measure {
    pub(super) fn execute(self) -> Result<ExitCode> {
        print(serde_json::to_string(&Usage::of(&self.program, &self.arguments)?)?)?;
        Ok(ExitCode::SUCCESS)
    }
}
