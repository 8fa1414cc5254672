use career_matrix::Operation;
use fake_career::{Bytes, Faults, limit};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::{DiskChange, EnvChanges, ErrorCodes};

/// The name by which steps refer to the case's own call.
pub const MAIN_CALL: &str = "main";

/// One request to the adapter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CallSpec {
    /// A catalog id. The default is `resume.analyze`.
    #[schemars(with = "String")]
    pub operation: Operation,
    /// The document, or `false` for none. The default is the operation's sample, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<OptionalText>,
    /// Pads the document with spaces to this many bytes.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "limit::byte_count")]
    pub pad_to: Option<usize>,
    /// The schema to export or bundle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema_id: Option<Bytes>,
    /// Which limits apply. The default is raw.
    pub mode: Mode,
    /// The call's timeout, if not the adapter's default.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "limit::milliseconds")]
    pub timeout_ms: Option<u64>,
    /// Faults for this call only. Each goes to the first run that matches, on whichever route.
    #[serde(skip_serializing_if = "Faults::is_empty")]
    pub on: Faults,
}

/// Some text, or `false` for none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected false, or text or a description of at most 2^28 bytes")]
pub enum OptionalText {
    /// There is no text.
    Absent(
        #[serde(deserialize_with = "only_false")]
        #[schemars(extend("const" = false))]
        bool,
    ),
    /// The text is these bytes.
    Given(Bytes),
}

fn only_false<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    if bool::deserialize(from)? {
        Err(D::Error::custom("true means nothing here"))
    } else {
        Ok(false)
    }
}

/// Which limits a result must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// A result has at most 50,000 bytes and 2,000 lines.
    Raw,
    /// A result has at most 32 MiB and 2 lines.
    Managed,
}

/// Something that the harness does before, during or after the call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Step {
    /// Has the route resolved and probed by a `core.capabilities` call, which is not counted.
    Warm,
    /// Makes another call and waits for its answer.
    Call(Box<SideCall>),
    /// Sends another call and goes on.
    Begin(Box<SideCall>),
    /// Waits for the answer to the call of this name.
    Finish(String),
    /// Cancels the call of this name.
    Cancel(String),
    /// Waits until one more run of the fake of this name is waiting.
    Await(String),
    /// Waits until a run that follows a fault of the call of this name is waiting.
    AwaitCall(String),
    /// Waits until the adapter has stopped starting processes. The wait grows with the host's load.
    Settle,
    /// Opens the gate of this name.
    Open(String),
    /// Changes the adapter's environment.
    Env(EnvChanges),
    /// Changes the disk.
    Change(DiskChange),
    /// Repeats some steps. The adapter must not keep one more descriptor open for each round.
    Repeat {
        /// The number of rounds.
        times: usize,
        /// The steps of one round.
        steps: Vec<Step>,
    },
}

/// A call besides the case's own, with what it must give. No two calls send the same sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SideCall {
    /// The name by which later steps refer to it. The default is `other`.
    pub name: String,
    /// A catalog id. The default is `resume.analyze`.
    #[schemars(with = "String")]
    pub operation: Operation,
    /// The document, or `false` for none. The default is the operation's sample, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<OptionalText>,
    /// Pads the document with spaces to this many bytes.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "limit::byte_count")]
    pub pad_to: Option<usize>,
    /// The schema to export or bundle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema_id: Option<Bytes>,
    /// Which limits apply. The default is raw.
    pub mode: Mode,
    /// The call's timeout, if not the adapter's default.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "limit::milliseconds")]
    pub timeout_ms: Option<u64>,
    /// Faults for this call only. Each goes to the first run that matches, on whichever route.
    #[serde(skip_serializing_if = "Faults::is_empty")]
    pub on: Faults,
    /// The error that it must give, or a list where several are right.
    #[serde(skip_serializing_if = "ErrorCodes::is_empty")]
    pub error: ErrorCodes,
    /// Whether a result is right. By default it is exactly when there is no `error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<bool>,
    /// The fakes that may run its operation. One of them does so, at most once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_by: Option<Vec<String>>,
    /// Whether the fake that runs it must get a whole probe during this call, or must get none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probed: Option<bool>,
    /// Sends it to a second driver process on the same stage.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub second_host: bool,
}

impl Default for CallSpec {
    fn default() -> Self {
        SideCall::default().request()
    }
}

impl Default for SideCall {
    fn default() -> Self {
        Self {
            name: "other".to_owned(),
            operation: Operation::ResumeAnalyze,
            input: None,
            pad_to: None,
            schema_id: None,
            mode: Mode::Raw,
            timeout_ms: None,
            on: Faults::default(),
            error: ErrorCodes::default(),
            result: None,
            run_by: None,
            probed: None,
            second_host: false,
        }
    }
}

impl SideCall {
    /// The call of this name that makes `request`, and that must give a result.
    pub fn of(name: &str, request: &CallSpec) -> Self {
        let CallSpec { operation, input, pad_to, schema_id, mode, timeout_ms, on } =
            request.clone();
        Self {
            name: name.into(),
            operation,
            input,
            pad_to,
            schema_id,
            mode,
            timeout_ms,
            on,
            ..Self::default()
        }
    }

    /// The request, without what it must give.
    pub fn request(&self) -> CallSpec {
        let Self { operation, input, pad_to, schema_id, mode, timeout_ms, on, .. } = self.clone();
        CallSpec { operation, input, pad_to, schema_id, mode, timeout_ms, on }
    }

    /// Whether a result is right.
    pub fn accepts_result(&self) -> bool {
        self.result.unwrap_or(self.error.is_empty())
    }
}

impl Step {
    /// `steps` and all the steps inside them, each once.
    pub(super) fn flatten(steps: &[Self]) -> Box<dyn Iterator<Item = &Self> + '_> {
        Box::new(steps.iter().flat_map(|step| {
            let inner = if let Self::Repeat { steps, .. } = step { &steps[..] } else { &[] };
            std::iter::once(step).chain(Self::flatten(inner))
        }))
    }
}
