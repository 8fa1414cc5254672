//! A [`CoreCall`] is one run of Core, as a case describes it.

use career_matrix::{Operation, Release, Transport};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CoreInput, JsonData, with_canary};

/// One run of Core.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CoreCall {
    /// The catalog id, which gives the arguments, the sample and the result's schema.
    #[schemars(with = "Option<String>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<Operation>,
    /// Arguments to use in place of the operation's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Vec<String>>,
    /// The value of `--id`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema_id: Option<String>,
    /// The value of `--format`. With `args`, it only says how the output is read.
    pub format: OutputFormat,
    /// The document for stdin, if the operation takes a document.
    pub input: CoreInput,
    /// Whether Core's stdout is closed before it answers.
    pub close_stdout: bool,
    /// How long Core may take, if not 10 seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u64>,
}

/// Core's output formats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum OutputFormat {
    /// JSON on one line.
    #[default]
    JsonCompact,
    /// Indented JSON.
    Json,
    /// Indented JSON, by its other name.
    JsonPretty,
    /// No `--format` is given, which means indented JSON.
    Unspecified,
    /// Plain text for people.
    Text,
}

impl CoreCall {
    /// The call of `operation` on its sample.
    pub fn of(operation: Operation) -> Self {
        Self { operation: Some(operation), ..Self::default() }
    }

    /// The call of `operation` on the document `json`.
    pub fn with_json(operation: Operation, json: String) -> Self {
        let input = CoreInput { document: Some(JsonData::Json { json }), ..CoreInput::default() };
        Self { input, ..Self::of(operation) }
    }

    /// The call of `--version`.
    pub fn version() -> Self {
        Self { args: Some(vec!["--version".into()]), format: OutputFormat::Text, ..Self::default() }
    }

    /// The arguments, with `input` for `--input`. None if `release` lacks the operation.
    pub fn arguments(&self, release: &Release, input: &str) -> Option<Vec<String>> {
        if let Some(args) = &self.args {
            return Some(args.iter().map(|word| with_canary(word)).collect());
        }
        let descriptor = release.descriptor(self.operation.as_ref()?)?;
        let format = match self.format {
            OutputFormat::JsonCompact => Some("json-compact"),
            OutputFormat::Json => Some("json"),
            OutputFormat::JsonPretty => Some("json-pretty"),
            OutputFormat::Text => Some("text"),
            OutputFormat::Unspecified => None,
        };
        let input = (descriptor.input_transport == Transport::Document).then_some(input);
        let options =
            [("--id", self.schema_id.as_deref()), ("--input", input), ("--format", format)];
        let options =
            options.into_iter().filter_map(|(flag, value)| Some([flag, value?])).flatten();
        Some(descriptor.cli_path.iter().cloned().chain(options.map(with_canary)).collect())
    }

    /// The bytes for stdin, or what is wrong with `input`.
    pub fn stdin(&self, release: &Release) -> Result<Vec<u8>, String> {
        let descriptor =
            self.operation.as_ref().and_then(|operation| release.descriptor(operation));
        match descriptor.and_then(|it| Some((&it.operation_id, it.maximum_input_bytes?))) {
            Some((operation, limit)) => self.input.render(operation, limit),
            None => Ok(Vec::new()),
        }
    }
}
