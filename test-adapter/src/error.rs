//! [`Error`] is the adapter's error object.

use serde::Serialize;

use crate::answer::Envelope;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Error {
    schema_version: &'static str,
    pub(crate) code: Code,
    pub(crate) message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) career_error: Option<Box<Envelope>>,
}

impl From<Code> for Error {
    fn from(code: Code) -> Self {
        let message = code.message().to_owned();
        Self { schema_version: "career.pi_error.v1", code, message, career_error: None }
    }
}

impl From<Envelope> for Error {
    fn from(envelope: Envelope) -> Self {
        Self { career_error: Some(Box::new(envelope)), ..Code::CareerCliError.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Code {
    InvalidRequest,
    InvalidExecutableOverride,
    MissingExecutable,
    ExecutableUnavailable,
    ManagedContractInvalid,
    RuntimeUnavailable,
    RuntimeAcquisitionFailed,
    ProcessFailure,
    Cancelled,
    Timeout,
    StdoutOverflow,
    StderrOverflow,
    ProcessSignalled,
    MalformedResult,
    CareerCliError,
    CliFailure,
    ProcessIoFailure,
    UnexpectedStderr,
    ResultTooLarge,
    ResultTooManyLines,
}

impl Code {
    /// Whether the child was never started, and so saw no document.
    pub(crate) fn is_before_spawn(self) -> bool {
        matches!(self, Self::MissingExecutable | Self::ExecutableUnavailable | Self::ProcessFailure)
    }

    fn message(self) -> &'static str {
        match self {
            Self::InvalidRequest => "The operation, schema id or document is wrong.",
            Self::InvalidExecutableOverride => "CAREER_CLI_PATH must be a short absolute path.",
            Self::MissingExecutable => "The executable does not exist.",
            Self::ExecutableUnavailable => "The executable cannot be run.",
            Self::ManagedContractInvalid => "The executable is not the expected release of Core.",
            Self::RuntimeUnavailable => "No compatible Core was found.",
            Self::RuntimeAcquisitionFailed => "npm did not supply Core.",
            Self::ProcessFailure => "The system could not start a process.",
            Self::Cancelled => "The call was cancelled.",
            Self::Timeout => "The call took too long.",
            Self::StdoutOverflow => "The child wrote too much to stdout.",
            Self::StderrOverflow => "The child wrote too much to stderr.",
            Self::ProcessSignalled => "A signal ended Core.",
            Self::MalformedResult => "Core did not print one JSON object in UTF-8.",
            Self::CareerCliError => "Core refused the request.",
            Self::CliFailure => "Core failed without a valid error.",
            Self::ProcessIoFailure => "A pipe to Core failed.",
            Self::UnexpectedStderr => "Core succeeded, but wrote to stderr.",
            Self::ResultTooLarge => "The result has too many bytes.",
            Self::ResultTooManyLines => "The result has too many lines.",
        }
    }
}
