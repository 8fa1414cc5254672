//! [`Reach`] fails a Core that offers an operation or error code which no case tests.

use std::collections::BTreeSet;

use career_cases::{RequirementId as Id, Suite, core::CoreCheck};
use career_matrix::Operation;
use serde::Deserialize;

use crate::{
    model::Outcome,
    subject::core::{Core, require},
};

/// What the suite's cases expect to see, whether or not this run selects them.
#[derive(Default)]
pub(crate) struct Reach {
    operations: BTreeSet<String>,
    error_codes: BTreeSet<String>,
}

impl From<&Suite> for Reach {
    fn from(suite: &Suite) -> Self {
        let mut reach = Self::default();
        for (_, case) in
            suite.core_cases().filter(|(_, it)| it.check == CoreCheck::Answer && !it.expect.any)
        {
            match &case.expect.error {
                Some(code) => drop(reach.error_codes.insert(code.clone())),
                None => reach.operations.extend(case.call.operation.clone().map(String::from)),
            }
        }
        reach
    }
}

impl Reach {
    pub(super) async fn judge_operations(&self, core: &Core) -> Outcome {
        #[derive(Deserialize)]
        struct Catalog {
            operations: Vec<Descriptor>,
        }
        #[derive(Deserialize)]
        struct Descriptor {
            operation_id: String,
        }
        let live: Catalog = core.discover(Operation::CoreOperations, None).await?;
        let offered = live.operations.into_iter().map(|descriptor| descriptor.operation_id);
        // A case for what the release lacks is not run, and so reaches nothing.
        let is_reached = |id: &String| {
            self.operations.contains(id)
                && core.release.descriptor(&Operation::from_id(id)).is_some()
        };
        require_reached(
            Id::COR_3,
            "a case that gets a result from each operation",
            offered,
            is_reached,
        )
    }

    pub(super) async fn judge_error_codes(&self, core: &Core) -> Outcome {
        let is_reached = |code: &String| {
            self.error_codes.contains(code) && core.release.error_codes.contains(code)
        };
        require_reached(
            Id::COR_5,
            "a case that provokes each error code",
            core.error_codes().await?,
            is_reached,
        )
    }
}

fn require_reached(
    requirement: Id,
    expected: &str,
    offered: impl IntoIterator<Item = String>,
    is_reached: impl Fn(&String) -> bool,
) -> Outcome {
    let untested: Vec<_> = offered.into_iter().filter(|name| !is_reached(name)).collect();
    let seen = format!(
        "none for {}; capture the release, write one, and pass --release and --cases",
        untested.join(", ")
    );
    require!(untested.is_empty(), requirement, expected, seen);
    Ok(())
}
