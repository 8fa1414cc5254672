use career_matrix::Operation;
use fake_career::Bytes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Codes, Env};

/// What steps call the case's own call.
pub const MAIN_CALL: &str = "main";

/// One request to the adapter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Call {
    /// A catalog id. The default is `resume.analyze`.
    #[schemars(with = "String")]
    pub operation: Operation,
    /// The document, or `false` for none. The default is the operation's sample, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Input>,
    /// Pads the document with spaces to this many bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pad_to: Option<usize>,
    /// The schema to export or bundle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema_id: Option<Bytes>,
    /// Which limits apply. The default is raw.
    pub mode: Mode,
    /// The call's timeout, if not the adapter's default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u64>,
}

/// Some text, or `false` for none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected text, a description of bytes, or false")]
pub enum Input {
    /// None.
    Absent(bool),
    /// This.
    Given(Bytes),
}

/// Which limits a result must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// 50,000 bytes and 2,000 lines.
    Raw,
    /// 32 MiB and 2 lines.
    Managed,
}

/// Something that the harness does around the call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Step {
    /// Has the route resolved and probed by a `core.capabilities` call, which is not counted.
    Warm,
    /// Makes another call and waits for its answer.
    Call(SideCall),
    /// Sends another call and goes on.
    Begin(SideCall),
    /// Waits for the answer to the call of this name.
    Finish(String),
    /// Cancels the call of this name.
    Cancel(String),
    /// Waits until one more run of the fake of this name is waiting.
    Await(String),
    /// Opens the gate of this name.
    Open(String),
    /// Changes the adapter's environment.
    Env(Env),
    /// Changes the disk.
    Change(Change),
}

/// A call besides the case's own. It sends its operation's sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SideCall {
    /// What later steps call it. The default is `other`.
    pub name: String,
    /// A catalog id. The default is `resume.analyze`.
    #[schemars(with = "String")]
    pub operation: Operation,
    /// The call's timeout, if not the adapter's default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u64>,
    /// The error that it must give. Without one it must give a result.
    #[serde(skip_serializing_if = "Codes::is_empty")]
    pub error: Codes,
    /// Sends it to a second driver process in the same world.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub second_host: bool,
}

impl Default for Call {
    fn default() -> Self {
        let operation = Operation::ResumeAnalyze;
        Self {
            operation,
            input: None,
            pad_to: None,
            schema_id: None,
            mode: Mode::Raw,
            timeout_ms: None,
        }
    }
}

impl Default for SideCall {
    fn default() -> Self {
        let (name, operation) = ("other".to_owned(), Operation::ResumeAnalyze);
        Self { name, operation, timeout_ms: None, error: Codes::default(), second_host: false }
    }
}

impl SideCall {
    /// The request itself.
    pub fn call(&self) -> Call {
        Call { operation: self.operation.clone(), timeout_ms: self.timeout_ms, ..Call::default() }
    }
}
