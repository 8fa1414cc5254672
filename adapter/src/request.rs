use std::{fmt, time::Duration};

use career_matrix::{Descriptor, Transport};
use serde::{Deserialize, Serialize};

use crate::{CancellationToken, Error, ErrorCode::InvalidRequest, Operation, Release, check};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_SCHEMA_ID_BYTES: usize = 100;

/// One call to make. Its input is well-formed once it is built; whether the release has the
/// operation, and takes an input of that size, is checked when it is called.
///
/// `Debug` never shows the document.
#[derive(Clone, Debug)]
#[must_use]
pub struct Request {
    pub(crate) operation: Operation,
    input: Input,
    pub(crate) mode: Mode,
    pub(crate) wait: WaitLimits,
}

/// Which limits a result must keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Whatever Core may print: 32 MiB, on at most 2 lines.
    #[default]
    Managed,
    /// What fits in a model's context: 50,000 bytes, on at most 2,000 lines.
    Raw,
}

/// A caller's timeout and cancellation token.
#[derive(Clone, Debug)]
pub(crate) struct WaitLimits {
    pub(crate) timeout: Duration,
    pub(crate) cancel: CancellationToken,
}

#[derive(Clone)]
enum Input {
    None,
    SchemaId(String),
    Document(String),
}

impl Request {
    /// A call of an operation that takes no input.
    pub fn new(operation: Operation) -> Self {
        Self { operation, input: Input::None, mode: Mode::default(), wait: WaitLimits::default() }
    }

    /// A call that sends `json`, which must be one JSON object, to Core byte for byte.
    pub fn document(operation: Operation, json: impl Into<String>) -> Result<Self, Error> {
        let json = json.into();
        if !check::is_object(&json) {
            return Err(InvalidRequest.because("The document must be exactly one JSON object."));
        }
        Ok(Self { input: Input::Document(json), ..Self::new(operation) })
    }

    /// An export or bundle of the schema `id`, such as `career.resume_input.v1`.
    pub fn schema(operation: Operation, id: impl Into<String>) -> Result<Self, Error> {
        let id = id.into();
        if !is_schema_id(&id) {
            return Err(InvalidRequest
                .because("A schema id looks like career.NAME.v1 and has at most 100 characters."));
        }
        Ok(Self { input: Input::SchemaId(id), ..Self::new(operation) })
    }

    /// A request with a document, a schema id or neither, for a host that passes on a request from outside.
    pub fn from_parts(
        operation: Operation,
        document: Option<String>,
        schema_id: Option<String>,
    ) -> Result<Self, Error> {
        match (document, schema_id) {
            (None, None) => Ok(Self::new(operation)),
            (Some(json), None) => Self::document(operation, json),
            (None, Some(id)) => Self::schema(operation, id),
            (Some(_), Some(_)) => {
                Err(InvalidRequest.because("No operation takes both a document and a schema id."))
            }
        }
    }

    /// Sets the limits on the result. The default is [`Mode::Managed`].
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Sets the time that the probe and the operation may each take. The default is 30 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.wait.timeout = timeout;
        self
    }

    /// Ends the call when `token` fires. Unlike dropping the future, this first asks Core to end.
    pub fn cancel_on(mut self, token: CancellationToken) -> Self {
        self.wait.cancel = token;
        self
    }

    /// How `release` runs this request, if it accepts it.
    pub(crate) fn descriptor<'r>(&self, release: &'r Release) -> Result<&'r Descriptor, Error> {
        let descriptor = descriptor(&self.operation, release)?;
        let limit = descriptor.maximum_input_bytes.unwrap_or_default();
        let message = match (descriptor.input_transport, &self.input) {
            (Transport::Document, Input::Document(json)) if json.len() > limit => TOO_LARGE,
            (Transport::Document, Input::Document(_))
            | (Transport::SchemaId, Input::SchemaId(_))
            | (Transport::None, Input::None) => return Ok(descriptor),
            (Transport::Document, _) => "This operation takes a JSON document, and nothing else.",
            (Transport::SchemaId, _) => "This operation takes a schema id, and nothing else.",
            (Transport::None, _) => "This operation takes no input.",
        };
        Err(InvalidRequest.because(message))
    }

    pub(crate) fn schema_id(&self) -> Option<&str> {
        if let Input::SchemaId(id) = &self.input { Some(id) } else { None }
    }

    pub(crate) fn stdin(&self) -> &[u8] {
        if let Input::Document(json) = &self.input { json.as_bytes() } else { &[] }
    }
}

const TOO_LARGE: &str = "The document has more bytes than this operation accepts.";

pub(crate) fn descriptor<'r>(
    operation: &Operation,
    release: &'r Release,
) -> Result<&'r Descriptor, Error> {
    let unknown = "This release has no such operation. `career operations` lists the ids.";
    release.descriptor(operation).ok_or(InvalidRequest.because(unknown))
}

/// The fixed command line of an operation.
pub(crate) fn arguments<'a>(
    descriptor: &'a Descriptor,
    schema_id: Option<&'a str>,
) -> Vec<&'a str> {
    let mut arguments: Vec<&str> = descriptor.cli_path.iter().map(String::as_str).collect();
    if descriptor.input_transport == Transport::Document {
        arguments.extend(["--input", "-"]);
    }
    arguments.extend(schema_id.into_iter().flat_map(|id| ["--id", id]));
    arguments.extend(["--format", "json-compact"]);
    arguments
}

fn is_schema_id(id: &str) -> bool {
    let Some((name, version)) = id.strip_prefix("career.").and_then(|id| id.rsplit_once(".v"))
    else {
        return false;
    };
    id.len() <= MAX_SCHEMA_ID_BYTES
        && !name.is_empty()
        && name.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-'))
        && !version.is_empty()
        && version.bytes().all(|b| b.is_ascii_digit())
}

impl Default for WaitLimits {
    fn default() -> Self {
        Self { timeout: DEFAULT_TIMEOUT, cancel: CancellationToken::new() }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::SchemaId(id) => write!(f, "SchemaId({id})"),
            Self::Document(json) => write!(f, "Document({} bytes)", json.len()),
        }
    }
}
