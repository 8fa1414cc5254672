//! Nothing that a Core offers may pass untested.

use std::collections::BTreeSet;

use career_cases::{Suite, core::Check};
use career_matrix::Operation;
use serde::Deserialize;

use super::{Core, Judged, ensure};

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
            suite.core_cases().filter(|(_, it)| it.check == Check::Answer && !it.expect.any)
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
    pub(super) async fn judge_operations(&self, core: &Core) -> Judged {
        #[derive(Deserialize)]
        struct Catalog {
            operations: Vec<Descriptor>,
        }
        #[derive(Deserialize)]
        struct Descriptor {
            operation_id: String,
        }
        let live: Catalog = core.discover(Operation::CoreOperations, None, "COR-1").await?;
        let offered = live.operations.into_iter().map(|descriptor| descriptor.operation_id);
        // A case for what the release lacks is not run, and so reaches nothing.
        let is_reached = |id: &String| {
            self.operations.contains(id)
                && core.release.descriptor(&Operation::from_id(id)).is_some()
        };
        check("COR-3", "a case that gets a result from each operation", offered, is_reached)
    }

    pub(super) async fn judge_error_codes(&self, core: &Core) -> Judged {
        let is_reached = |code: &String| {
            self.error_codes.contains(code) && core.release.error_codes.contains(code)
        };
        check(
            "COR-5",
            "a case that provokes each error code",
            core.error_codes().await?,
            is_reached,
        )
    }
}

fn check(
    requirement: &str,
    expected: &str,
    offered: impl IntoIterator<Item = String>,
    is_reached: impl Fn(&String) -> bool,
) -> Judged {
    let untested: Vec<_> = offered.into_iter().filter(|name| !is_reached(name)).collect();
    let seen = format!(
        "none for {}; capture the release, write one, and pass --release and --cases",
        untested.join(", ")
    );
    ensure!(untested.is_empty(), requirement, expected, seen);
    Ok(())
}
