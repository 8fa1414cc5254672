//! Proof that a column's reports hold every selected case exactly once.
//!
//! Each report carries the digest of the ids that were selected before sharding. The ids that came
//! back must have that digest, so a case cannot be lost, doubled or swapped for another.

use super::problem::{Problem, Rule};
use crate::{
    model::{Column, Partition, Scope},
    text::count,
};

/// A message names no more missing shards than this.
const NAMED: usize = 8;

pub(super) fn add_up(column: &Column<'_>) -> Option<Problem> {
    let (key, first) = (column.key, column.reports.first()?);
    let whole = Partition { shard: 1, of: 1 };
    let shards = column.reports.iter().map(|it| it.partition.as_ref()?.parse().ok());
    let shards: Vec<Partition> = shards.map(|shard| shard.unwrap_or(whole)).collect();

    let of = shards[0].of;
    if shards.iter().any(|shard| shard.of != of) {
        let shards: Vec<_> = shards.iter().map(Partition::to_string).collect();
        return Some(Rule::Miscount.broken(format!(
            "the shards of {key} are of different splits: {}",
            shards.join(", ")
        )));
    }
    let missing = (1..=of).map(|shard| Partition { shard, of }).filter(|it| !shards.contains(it));
    let mut missing: Vec<_> = missing.take(NAMED + 1).map(|shard| shard.to_string()).collect();
    if !missing.is_empty() {
        missing.iter_mut().skip(NAMED).for_each(|rest| *rest = "and more".to_owned());
        return Some(
            Rule::MissingShard.broken(format!("{key} is missing shard {}", missing.join(", "))),
        );
    }
    if column.reports.iter().any(|report| report.core != first.core) {
        return Some(
            Rule::Mixed
                .broken(format!("mixed Cores: the shards of {key} differ in their Core's SHA-256")),
        );
    }

    let ids = || column.results().filter(|(it, _)| it.is_a_case()).map(|(it, _)| it.id.as_str());
    (Scope::digest_of(ids()) != first.scope.digest).then(|| {
        let (reported, selected) =
            (count(ids().count(), "result"), count(first.scope.cases, "case"));
        Rule::Miscount.broken(format!(
            "{key} does not add up: its {reported} are not the {selected} that were selected"
        ))
    })
}
