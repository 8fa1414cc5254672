//! [`Release`] is what the adapter needs of a release file.

use std::path::Path;
use std::{fs, io};

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../matrix/data/releases");

#[derive(Deserialize)]
pub(crate) struct Release {
    pub(crate) version: String,
    pub(crate) targets: Vec<String>,
    pub(crate) launcher: Launcher,
    pub(crate) operations: Vec<Descriptor>,
    pub(crate) schemas: Vec<Schema>,
    pub(crate) probed_bundles: Vec<String>,
    pub(crate) error_codes: Vec<String>,
}

impl Release {
    pub(crate) fn load(version: &str, file: Option<&Path>) -> io::Result<Self> {
        let bytes = match (file, BUILT_IN.get_file(format!("{version}.json"))) {
            (Some(file), _) => &fs::read(file)?,
            (None, Some(built_in)) => built_in.contents(),
            (None, None) => return Err(io::Error::other(format!("{version} is not built in"))),
        };
        Ok(serde_json::from_slice(bytes)?)
    }

    pub(crate) fn probed_schemas(&self) -> impl Iterator<Item = &Schema> {
        self.schemas.iter().filter(|schema| self.probed_bundles.contains(&schema.id))
    }

    /// The first built-in release.
    #[cfg(test)]
    pub(crate) fn example() -> Self {
        serde_json::from_slice(BUILT_IN.files().next().unwrap().contents()).unwrap()
    }
}

#[derive(Deserialize)]
pub(crate) struct Launcher {
    pub(crate) package: String,
    pub(crate) schema_version: String,
    pub(crate) executable: String,
    pub(crate) script: String,
    pub(crate) target_catalog: String,
    pub(crate) files: Vec<String>,
}

/// One operation, as Core's catalog describes it.
#[derive(Deserialize, Serialize)]
pub(crate) struct Descriptor {
    pub(crate) operation_id: String,
    capability_id: Option<String>,
    availability: String,
    pub(crate) cli_path: Vec<String>,
    pub(crate) input_transport: Transport,
    input_schema_id: Option<String>,
    output_schema_id: String,
    pub(crate) maximum_input_bytes: Option<usize>,
    maximum_successful_machine_output_bytes: usize,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Transport {
    None,
    CliArguments,
    JsonFileOrStdin,
}

#[derive(Deserialize)]
pub(crate) struct Schema {
    pub(crate) id: String,
    pub(crate) file_name: String,
}
