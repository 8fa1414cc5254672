use std::fmt;

use process_boundary::{SpawnError, Stop};
use serde::Serialize;

use crate::check::Envelope;

/// Why a call gave no result.
///
/// It is safe to log: the message is fixed text, and neither `Debug` nor `Display` prints Core's.
/// It serialises as `career.pi_error.v1`, with Core's own envelope nested where there is one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "schema_version", rename = "career.pi_error.v1")]
pub struct Error {
    code: ErrorCode,
    message: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    career_error: Option<Box<Envelope>>,
}

macro_rules! error_codes {
    ($($variant:ident = $name:literal: $message:literal,)*) => {
        /// The stable part of an [`Error`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
        #[non_exhaustive]
        pub enum ErrorCode {
            $(#[doc = $message] #[serde(rename = $name)] $variant,)*
        }

        impl ErrorCode {
            /// The code as it is serialised.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn message(self) -> &'static str {
                match self { $(Self::$variant => $message,)* }
            }
        }
    };
}

error_codes! {
    InvalidRequest = "invalid_request":
        "The request is not one that this release accepts. Check its operation and input.",
    InvalidExecutableOverride = "invalid_executable_override":
        "CAREER_CLI_PATH must be an absolute path of at most 4096 bytes. Correct or unset it.",
    ManagedContractInvalid = "managed_contract_invalid":
        "The executable is not the expected release of Career Core. Install that release.",
    RuntimeUnavailable = "runtime_unavailable":
        "No compatible Career Core was found. Install the expected release or set CAREER_CLI_PATH; `career-adapter doctor` shows what was tried.",
    RuntimeAcquisitionFailed = "runtime_acquisition_failed":
        "npm could not supply Career Core. Check the network, or install Core yourself.",
    MissingExecutable = "missing_executable":
        "The Career Core executable does not exist. Check CAREER_CLI_PATH.",
    ExecutableUnavailable = "executable_unavailable":
        "The Career Core executable cannot be run. Check its permissions, format and mount.",
    Cancelled = "cancelled":
        "The call was cancelled.",
    Timeout = "timeout":
        "Career Core did not finish in time and was stopped. Allow a longer timeout.",
    StdoutOverflow = "stdout_overflow":
        "The child process printed more than its limit and was stopped.",
    StderrOverflow = "stderr_overflow":
        "The child process wrote more diagnostics than its limit and was stopped.",
    ResultTooLarge = "result_too_large":
        "The result has more bytes than this mode allows. Use the managed mode.",
    ResultTooManyLines = "result_too_many_lines":
        "The result has more lines than this mode allows.",
    MalformedResult = "malformed_result":
        "Career Core did not print one UTF-8 JSON object and a newline. Reinstall it.",
    UnexpectedStderr = "unexpected_stderr":
        "Career Core reported success but wrote diagnostics. Check any wrapper around it.",
    ProcessSignalled = "process_signalled":
        "Career Core was killed by a signal. Check the system's memory and limits.",
    CareerCliError = "career_cli_error":
        "Career Core refused the request. See career_error for its reason.",
    CliFailure = "cli_failure":
        "Career Core failed without a valid error envelope. Run it by hand to see why.",
    ProcessIoFailure = "process_io_failure":
        "Career Core did not take its whole input, or a pipe to it failed.",
    ProcessFailure = "process_failure":
        "The system could not start another process. Raise its limit on open files, processes or memory.",
    InternalError = "internal_error":
        "The adapter met a fault of its own. Please report it.",
}

impl ErrorCode {
    /// An error that names its cause more exactly than the code's usual message does.
    pub fn because(self, message: &'static str) -> Error {
        Error { code: self, message, career_error: None }
    }
}

impl Error {
    /// The code, which is what a program should match on.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// The message for a person. Its wording may change.
    pub fn message(&self) -> &'static str {
        self.message
    }

    /// Core's own error, when the code is [`ErrorCode::CareerCliError`].
    pub fn career_error(&self) -> Option<&Envelope> {
        self.career_error.as_deref()
    }
}

impl From<ErrorCode> for Error {
    fn from(code: ErrorCode) -> Self {
        code.because(code.message())
    }
}

impl From<Envelope> for Error {
    fn from(envelope: Envelope) -> Self {
        Self { career_error: Some(Box::new(envelope)), ..ErrorCode::CareerCliError.into() }
    }
}

impl From<SpawnError> for Error {
    fn from(error: SpawnError) -> Self {
        Self::from(match error {
            SpawnError::Missing => ErrorCode::MissingExecutable,
            SpawnError::NotExecutable(_) => ErrorCode::ExecutableUnavailable,
            SpawnError::Exhausted(_) => ErrorCode::ProcessFailure,
            SpawnError::SigchldIgnored => {
                return ErrorCode::ProcessFailure.because(
                    "This program ignores SIGCHLD, so it cannot learn how Career Core ends. Restore that signal's default action.",
                );
            }
        })
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::from(match stop {
            Stop::Cancelled => ErrorCode::Cancelled,
            Stop::TimedOut => ErrorCode::Timeout,
            Stop::StdoutOverflow => ErrorCode::StdoutOverflow,
            Stop::StderrOverflow => ErrorCode::StderrOverflow,
            Stop::Io => ErrorCode::ProcessIoFailure,
            Stop::Refused => ErrorCode::InternalError,
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code.as_str(), self.message)
    }
}

impl std::error::Error for Error {}
