//! Comparisons of bytes and of names, whose failures say what differs.

use std::{collections::BTreeSet, fmt::Display};

use career_cases::RequirementId as Id;

use crate::{
    model::Outcome,
    subject::core::{quote, require},
};

/// Requires the same bytes on both sides, and says where they first differ.
pub(super) fn require_same_bytes(
    requirement: Id,
    first: &[u8],
    second: &[u8],
    when: &str,
) -> Outcome {
    require!(first == second, requirement, format!("the same bytes {when}"), {
        let at = first.iter().zip(second).take_while(|(one, other)| one == other).count();
        let from = at.saturating_sub(30);
        let near = |bytes: &[u8]| quote(&bytes[from..bytes.len().min(at + 30)]);
        format!("at byte {at}, {} and then {}", near(first), near(second))
    });
    Ok(())
}

/// Requires the same names on both sides, and says which are on one side only.
pub(super) fn require_same_names(
    requirement: Id,
    what: &str,
    expected: impl IntoIterator<Item: Display>,
    seen: impl IntoIterator<Item: Display>,
) -> Outcome {
    let expected: BTreeSet<_> = expected.into_iter().map(|name| name.to_string()).collect();
    let seen: BTreeSet<_> = seen.into_iter().map(|name| name.to_string()).collect();
    let missing = expected.difference(&seen).map(|name| format!("no {name}"));
    let extra = seen.difference(&expected).map(|name| format!("also {name}"));
    let differences: Vec<_> = missing.chain(extra).collect();
    require!(differences.is_empty(), requirement, what, differences.join("; "));
    Ok(())
}
