//! Compares a Core's catalog with the release's.

use serde_json::{Value, json};

use crate::bug::Bug;
use crate::release::Release;

/// Whether `catalog` is the release's in every member, with its descriptors in any order.
pub(super) fn matches(mut catalog: Value, release: &Release) -> bool {
    if Bug::CoreVersionMatchedByPrefix.is_on()
        && let Some(Value::String(version)) = catalog.get_mut("core_version")
        && version.starts_with(&release.version)
    {
        version.truncate(release.version.len());
    }
    let expected = json!({
        "schema_version": "career.operation_catalog.v1",
        "core_version": release.version,
        "operations": release.operations,
    });
    in_order(catalog) == in_order(expected)
}

fn in_order(mut catalog: Value) -> Value {
    if let Some(Value::Array(descriptors)) = catalog.get_mut("operations") {
        descriptors.sort_by(|a, b| a["operation_id"].as_str().cmp(&b["operation_id"].as_str()));
        if Bug::CatalogMayRepeatDescriptor.is_on() {
            descriptors.dedup_by_key(|descriptor| descriptor["operation_id"].clone());
        }
    }
    catalog
}
