//! The results that come from the release file alone.

use career_matrix::{Availability, Descriptor, Release};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub(super) struct Capabilities<'a> {
    schema_version: &'static str,
    core_version: String,
    deterministic: bool,
    performs_network_requests: bool,
    capabilities: Vec<Capability<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Capability<'a> {
    id: &'a str,
    status: Availability,
    summary: String,
}

pub(super) fn capabilities(release: &Release) -> Capabilities<'_> {
    let capabilities = release.operations.iter().filter_map(|descriptor| {
        Some(Capability {
            id: descriptor.capability_id.as_ref()?,
            status: descriptor.availability,
            summary: format!("A stand-in for `career {}`.", descriptor.cli_path.join(" ")),
        })
    });
    Capabilities {
        schema_version: "career.capabilities.v1",
        core_version: release.version.to_string(),
        deterministic: true,
        performs_network_requests: false,
        capabilities: capabilities.collect(),
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SchemaList<'a> {
    schema_version: &'static str,
    schemas: Vec<Listed<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Listed<'a> {
    id: &'a str,
    file_name: &'a str,
    title: String,
}

pub(super) fn schema_list(release: &Release) -> SchemaList<'_> {
    let schemas = release.schemas.iter().map(|schema| Listed {
        id: &schema.id,
        file_name: &schema.file_name,
        title: super::schemas::title(schema),
    });
    SchemaList { schema_version: "career.schema_catalog.v1", schemas: schemas.collect() }
}

/// The result of an operation that only a release file knows.
#[derive(Serialize, JsonSchema)]
pub(super) struct PlaceholderResult<'a> {
    schema_version: &'a str,
    core_version: String,
}

pub(super) fn placeholder_result<'a>(
    release: &Release,
    descriptor: &'a Descriptor,
) -> PlaceholderResult<'a> {
    PlaceholderResult {
        schema_version: &descriptor.output_schema_id,
        core_version: release.version.to_string(),
    }
}
