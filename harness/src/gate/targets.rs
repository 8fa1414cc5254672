//! The targets that a matrix must cover.

use anyhow::{Result, ensure};
use career_matrix::Target;

/// A release's targets, or those of them that `--targets` names.
pub(super) fn select<'r>(
    shipped: &'r [String],
    asked: &[&Target],
    release: &str,
) -> Result<Vec<&'r str>> {
    for Target { key, .. } in asked {
        ensure!(
            shipped.contains(key),
            "Core {release} does not ship for {key}, only for {}",
            shipped.join(", ")
        );
    }
    ensure!(!shipped.is_empty(), "Core {release} ships for no target");
    let is_asked = |key: &&str| asked.is_empty() || asked.iter().any(|target| target.key == *key);
    Ok(shipped.iter().map(String::as_str).filter(is_asked).collect())
}
