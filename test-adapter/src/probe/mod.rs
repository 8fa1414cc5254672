//! The probe asks a route for its catalog and bundles, before that route sees any document.

mod bundle;
mod catalog;

use std::thread;

use serde_json::Value;

use crate::cancel::Cancel;
use crate::environment::Environment;
use crate::error::{Code, Result};
use crate::process::{Job, Purpose};
use crate::release::{Release, Schema};
use crate::request::Mode;
use crate::route::Route;
use crate::{answer, json};

pub(crate) struct Probe<'a> {
    pub(crate) route: &'a Route,
    pub(crate) release: &'a Release,
    pub(crate) env: &'a Environment,
}

impl Probe<'_> {
    /// Has no timeout of its own: the last call to stop waiting sets `cancel`.
    pub(crate) fn run(&self, cancel: &Cancel) -> Result<()> {
        let catalog = self.ask(&["operations"], cancel)?;
        if catalog::matches(catalog, self.release) && self.bundles_are_valid(cancel) {
            Ok(())
        } else {
            Err(Code::ManagedContractInvalid.into())
        }
    }

    /// Asks for all the bundles at once. The first to fail ends the others.
    fn bundles_are_valid(&self, cancel: &Cancel) -> bool {
        let failed = cancel.child();
        thread::scope(|scope| {
            for schema in self.release.probed_schemas() {
                scope.spawn(|| {
                    if !self.bundle_is_valid(schema, &failed) {
                        failed.set();
                    }
                });
            }
        });
        !failed.is_set()
    }

    fn bundle_is_valid(&self, schema: &Schema, cancel: &Cancel) -> bool {
        let answer = self.ask(&["schema", "bundle", "--id", &schema.id], cancel);
        answer.is_ok_and(|bundle| bundle::is_valid(&bundle, &schema.file_name))
    }

    fn ask(&self, arguments: &[&str], cancel: &Cancel) -> Result<Value> {
        let job = Job::new(Purpose::Probe, self.route.command(arguments, self.env));
        let text =
            job.run(cancel).and_then(|output| answer::judge(output, Mode::Managed, self.release));
        match text.map(|text| json::parse_with_unique_keys(&text)) {
            Ok(Some(value)) => Ok(value),
            Err(error) if error.code.is_before_spawn() => Err(error),
            _ => Err(Code::ManagedContractInvalid.into()),
        }
    }
}
