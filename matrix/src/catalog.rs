use serde::{Deserialize, Serialize};

use crate::Operation;

/// What `career operations` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Catalog {
    /// The format of this document.
    pub schema_version: CatalogSchema,
    /// The version of the Core that printed it.
    pub core_version: String,
    /// In no promised order.
    pub operations: Vec<Descriptor>,
}

/// The formats of a [`Catalog`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub enum CatalogSchema {
    /// `career.operation_catalog.v1`
    #[serde(rename = "career.operation_catalog.v1")]
    V1,
}

/// One operation of a [`Catalog`]. Every member must be present, even those that may be null.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Descriptor {
    /// Its id.
    #[cfg_attr(feature = "schemars", schemars(with = "String"))]
    pub operation_id: Operation,
    /// The entry of `career capabilities` that it belongs to.
    #[serde(deserialize_with = "Option::deserialize")]
    pub capability_id: Option<String>,
    /// Whether it can be called.
    pub availability: Availability,
    /// The words that select it on the command line.
    pub cli_path: Vec<String>,
    /// What it takes.
    pub input_transport: Transport,
    /// The schema of its document, if it takes one.
    #[serde(deserialize_with = "Option::deserialize")]
    pub input_schema_id: Option<String>,
    /// The schema of its result.
    pub output_schema_id: String,
    /// The size limit of its document, if it takes one.
    #[serde(deserialize_with = "Option::deserialize")]
    pub maximum_input_bytes: Option<usize>,
    /// The size limit of its result, newline included.
    pub maximum_successful_machine_output_bytes: usize,
}

/// Whether an operation can be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Availability {
    /// It can.
    Available,
}

/// What an operation takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub enum Transport {
    /// Nothing.
    #[serde(rename = "none")]
    None,
    /// A schema id, after `--id`.
    #[serde(rename = "cli_arguments")]
    SchemaId,
    /// One JSON document, named by `--input`.
    #[serde(rename = "json_file_or_stdin")]
    Document,
}
