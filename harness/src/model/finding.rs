use std::fmt;

use career_cases::{Case, Level, RequirementId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::printable;

/// One difference between what a case expected and what it saw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// The kind of check that failed.
    pub check: Check,
    /// The requirement that it breaks, unless it is the driver's fault.
    pub requirement: Option<String>,
    /// Whether it counts in every run or only in a strict one.
    pub level: Level,
    /// What should have been seen.
    pub expected: String,
    /// What was seen in its place.
    pub seen: String,
    /// The error code that came in place of the right answer, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The likely mistake, in a sentence that is the same in every case that it fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// Whether it is unrelated to what its case tests. `requirement` then only names the case's own
    /// requirement, which known failures match on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub incidental: bool,
    /// The requirement that an incidental finding breaks, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breaks: Option<String>,
}

/// A kind of check.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// The driver crashed or broke the protocol.
    Driver,
    /// A call got no answer.
    Hang,
    /// A call gave the wrong error, or an error where a result was due, or the reverse.
    Answer,
    /// A result is not Core's bytes.
    Result,
    /// Core's envelope was not nested as it was.
    Envelope,
    /// A call was answered too soon.
    Timing,
    /// A fake ran the wrong number of operations.
    Operations,
    /// A fake was probed the wrong number of times.
    Probes,
    /// A fake was started the wrong number of times.
    Runs,
    /// Core did not get the document as it was.
    Document,
    /// A child had the wrong arguments.
    Argv,
    /// A child had the wrong environment.
    Environment,
    /// A child was not asked to stop before it was killed.
    Signal,
    /// npm had the wrong settings.
    Npm,
    /// The fault that the case scripted never happened.
    Unreached,
    /// Something private turned up where it must not.
    Privacy,
    /// A process outlived its call.
    Survivor,
    /// A zombie or a descriptor was left behind.
    Leak,
    /// A call was answered too late, in each of several tries.
    Late,
    /// A generated sequence failed.
    Sequence,
    /// A known failure did not fail as it is on record.
    KnownFailure,
    /// Core or its package gave a wrong answer.
    Core,
}

/// One event in a case's timeline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Moment {
    /// Milliseconds since the first event.
    pub at_ms: u64,
    /// Who acted: the harness, or one run of a fake.
    pub who: String,
    /// What it did.
    pub what: String,
    /// Whether it is an ordinary step that a short timeline can leave out, such as a good probe.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub routine: bool,
}

impl Check {
    fn describe(self) -> &'static str {
        match self {
            Self::Driver => "The driver crashes or breaks the protocol",
            Self::Hang => "A call gets no answer",
            Self::Answer => "A call gives a result where it must give an error",
            Self::Result => "A result is not what Core printed",
            Self::Envelope => "Core's error is not passed on as it was",
            Self::Timing => "A call is answered at the wrong time",
            Self::Operations => "An operation is run the wrong number of times",
            Self::Probes => "A route is probed the wrong number of times",
            Self::Runs => "A program is started the wrong number of times",
            Self::Document => "Core does not get the document as it was sent",
            Self::Argv => "A child gets the wrong arguments",
            Self::Environment => "A child gets the wrong environment",
            Self::Signal => "A child is not asked to stop before it is killed",
            Self::Npm => "npm is run with the wrong settings",
            Self::Unreached => "The adapter stops before it reaches what the case tests",
            Self::Privacy => "Something private appears where it must not",
            Self::Survivor => "A process outlives its call",
            Self::Leak => "A call leaves a zombie or an open descriptor behind",
            Self::Late => "A stopped call is answered too late",
            Self::Sequence => "A generated sequence of calls goes wrong",
            Self::KnownFailure => "A known failure is out of date",
            Self::Core => "Core or its package gives a wrong answer",
        }
    }
}

impl Finding {
    /// A breach of what `case` itself expects, attributed to the requirement that gives it its level.
    pub(crate) fn of_case(case: &Case, check: Check, expected: &str, seen: &str) -> Self {
        let decisive =
            case.covers.iter().find(|it| it.get().level == case.level).or(case.covers.first());
        Self::new(check, decisive.copied(), case.level, expected, seen)
    }

    /// A breach of a requirement that holds in every case.
    pub(crate) fn of_requirement(
        requirement: RequirementId,
        check: Check,
        expected: &str,
        seen: &str,
    ) -> Self {
        Self::new(check, Some(requirement), requirement.get().level, expected, seen)
    }

    pub(crate) fn new(
        check: Check,
        requirement: Option<RequirementId>,
        level: Level,
        expected: &str,
        seen: &str,
    ) -> Self {
        let requirement = requirement.map(|id| id.to_string());
        Self {
            check,
            requirement,
            level,
            expected: printable(expected),
            seen: printable(seen),
            code: None,
            cause: None,
            incidental: false,
            breaks: None,
        }
    }

    /// Marks it as unrelated to what its case tests, and as a breach of `breaks` if that is known.
    pub(crate) fn incidental(self, breaks: Option<RequirementId>) -> Self {
        Self { incidental: true, breaks: breaks.map(|id| id.to_string()), ..self }
    }

    /// A sentence that is the same for all the findings that one mistake is likely to cause.
    pub(crate) fn describe_cause(&self) -> String {
        if let Some(cause) = &self.cause {
            return cause.clone();
        }
        let sentence = self.check.describe();
        // These say the same thing in every case, whichever requirement that case is about.
        match (self.check, &self.code, self.broken_requirement()) {
            (Check::Answer, Some(code), _) => format!("A call wrongly gives the error {code}."),
            (Check::Driver | Check::Hang | Check::Result, ..) | (_, _, None) => {
                format!("{sentence}.")
            }
            (_, _, Some(requirement)) => format!("{sentence} ({requirement})."),
        }
    }

    /// The requirement to show as broken.
    pub(crate) fn broken_requirement(&self) -> Option<&str> {
        if self.incidental { self.breaks.as_deref() } else { self.requirement.as_deref() }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected {}, but saw {}", self.expected, self.seen)
    }
}
