use std::{collections::BTreeMap, fmt};

use fake_career::{Bytes, limit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What must hold at the end of a case, besides the checks that every case gets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Expectations {
    /// The error that the call gives, or a list where several are right.
    #[serde(skip_serializing_if = "ErrorCodes::is_empty")]
    pub error: ErrorCodes,
    /// Whether a result is right. By default it is exactly when there is no `error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<bool>,
    /// The exact text of the result. By default it is what the journal shows that Core printed, less the newline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub json: Option<Bytes>,
    /// How many operations each fake ran, probes apart. A fake that is not listed ran none.
    pub operations: BTreeMap<String, Count>,
    /// How often these fakes were asked for their catalog.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub probes: BTreeMap<String, Count>,
    /// How often these fakes were started at all.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub runs: BTreeMap<String, Count>,
    /// The arguments of some run of the call's operation, with spaces between.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argv: Option<Bytes>,
    /// Whether a fake must have got the polite stop. On Windows that is CTRL_BREAK, and is checked
    /// only if `platforms` names Windows.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub polite_stop: bool,
    /// The least time from sending the call, or cancelling it, to its answer.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "limit::milliseconds")]
    pub at_least_ms: Option<u64>,
    /// The most time from the start of the call's first child, or from its cancellation, to its answer. The time
    /// that an ordinary call takes on this host is added, and the best of three tries counts.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "limit::milliseconds")]
    pub at_most_ms: Option<u64>,
    /// Whether the adapter's temporary and working folders must stay untouched during the call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub creates_no_file: bool,
    /// What these fakes find in their environment, in every run.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, EnvRule>,
    /// What holds for every run of npm.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub npm: Vec<NpmRule>,
    /// Lets a scripted fault go unreached, where an adapter may rightly stop short of it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub faults_optional: bool,
}

impl Expectations {
    /// Whether a result is right.
    pub fn accepts_result(&self) -> bool {
        self.result.unwrap_or(self.error.is_empty())
    }

    pub(super) fn fakes(&self) -> impl Iterator<Item = &String> {
        [&self.operations, &self.probes, &self.runs]
            .into_iter()
            .flat_map(BTreeMap::keys)
            .chain(self.env.keys())
    }
}

/// A number, or `[least, most]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or [least, most]")]
pub enum Count {
    /// Exactly this many.
    Exactly(usize),
    /// At least the first number and at most the second.
    Between(usize, usize),
}

impl Count {
    /// Whether `count` is allowed.
    pub fn admits(self, count: usize) -> bool {
        match self {
            Self::Exactly(exactly) => count == exactly,
            Self::Between(least, most) => (least..=most).contains(&count),
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(exactly) => write!(f, "{exactly}"),
            Self::Between(least, most) => write!(f, "{least} to {most}"),
        }
    }
}

/// What a fake's environment must and must not hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EnvRule {
    /// Variables that it has, with the adapter's own values.
    pub keeps: Vec<String>,
    /// Variables that it does not have.
    pub lacks: Vec<String>,
}

/// A rule for the way that npm is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NpmRule {
    /// It is asked for the launcher at the release's exact version, and nothing else.
    ExactPackage,
    /// Optional dependencies are installed.
    IncludesOptional,
    /// Lifecycle scripts are off.
    IgnoresScripts,
    /// Its shell is `/bin/sh`, or the system's `cmd.exe`.
    PinnedShell,
    /// Its `PATH` is Node's folder and then the system's.
    PinnedPath,
    /// It gives Node no options.
    NoNodeOptions,
    /// The registry in force is not `${decoy}`.
    NoDecoy,
    /// Its cache is in a folder that only this user can enter.
    PrivateCache,
}

/// One error code, or a list of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "OneOrMany<String>")]
#[schemars(!try_from, with = "OneOrMany<ErrorCode>")]
pub struct ErrorCodes(pub Vec<ErrorCode>);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an error code, or a list of them")]
enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl ErrorCodes {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The allowed answers in words, with "a result" first if `or_a_result`.
    pub fn describe(&self, or_a_result: bool) -> String {
        let errors = self.0.iter().map(|code| format!("error {code}"));
        let result = or_a_result.then(|| "a result".to_owned());
        result.into_iter().chain(errors).collect::<Vec<_>>().join(" or ")
    }
}

impl TryFrom<OneOrMany<String>> for ErrorCodes {
    type Error = serde::de::value::Error;

    fn try_from(names: OneOrMany<String>) -> Result<Self, Self::Error> {
        let names = match names {
            OneOrMany::One(name) => vec![name],
            OneOrMany::Many(names) => names,
        };
        Vec::deserialize(serde::de::IntoDeserializer::into_deserializer(names)).map(Self)
    }
}

/// The code of an adapter's error. The list is the contract's, kept apart from any adapter's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "docs/contract.md says when each is given")]
pub enum ErrorCode {
    InvalidRequest,
    InvalidExecutableOverride,
    ManagedContractInvalid,
    RuntimeUnavailable,
    RuntimeAcquisitionFailed,
    MissingExecutable,
    ExecutableUnavailable,
    Cancelled,
    Timeout,
    StdoutOverflow,
    StderrOverflow,
    ResultTooLarge,
    ResultTooManyLines,
    MalformedResult,
    UnexpectedStderr,
    ProcessSignalled,
    CareerCliError,
    CliFailure,
    ProcessIoFailure,
    ProcessFailure,
    InternalError,
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
