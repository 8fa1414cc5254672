use std::{collections::BTreeSet, fmt::Display};

use career_cases::{Case, RequirementId};

use crate::model::{Check, Finding, NotPassed, Outcome};

/// How a Core or package case, or a step of one, came out.
pub(crate) type Judged<T = ()> = Result<T, Halt>;

/// Why a case did not pass.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    Missed {
        requirement: String,
        expected: String,
        seen: String,
    },
    NotApplicable(String),
    /// The harness's own trouble.
    Error(String),
}

impl From<std::io::Error> for Halt {
    fn from(error: std::io::Error) -> Self {
        Self::Error(error.to_string())
    }
}

impl Halt {
    pub(crate) fn requirement(&self) -> Option<&str> {
        if let Self::Missed { requirement, .. } = self { Some(requirement) } else { None }
    }

    /// The same miss, said to be about `subject`.
    pub(crate) fn about(mut self, subject: impl Display) -> Self {
        if let Self::Missed { expected, .. } = &mut self {
            *expected = format!("{subject}: {expected}");
        }
        self
    }
}

impl From<Halt> for anyhow::Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Missed { expected, seen, .. } => {
                anyhow::anyhow!("expected {expected}, but saw {seen}")
            }
            Halt::NotApplicable(why) | Halt::Error(why) => anyhow::anyhow!(why),
        }
    }
}

/// How `case` came out, as the report has it.
pub(crate) fn conclude(case: &Case, judged: Judged) -> Outcome {
    let findings = match judged {
        Ok(()) => return Ok(()),
        Err(Halt::NotApplicable(why)) => return Err(NotPassed::NotApplicable(why)),
        Err(Halt::Error(cause)) => return Err(NotPassed::Error(cause)),
        Err(Halt::Missed { requirement, expected, seen }) => {
            vec![match RequirementId::find(&requirement) {
                Some(id) if !case.covers.starts_with(&[id]) => {
                    Finding::of_requirement(id, Check::Core, &expected, &seen)
                }
                _ => Finding::of_case(case, Check::Core, &expected, &seen),
            }]
        }
    };
    Err(NotPassed::Failed { findings, timeline: Vec::new() })
}

pub(crate) fn miss(requirement: &str, expected: impl Display, seen: impl Display) -> Halt {
    Halt::Missed {
        requirement: requirement.to_owned(),
        expected: expected.to_string(),
        seen: seen.to_string(),
    }
}

/// Misses a requirement unless a condition holds. What was seen is worked out only then.
macro_rules! ensure {
    ($holds:expr, $requirement:expr, $expected:expr, $seen:expr $(,)?) => {
        match $holds {
            true => {}
            false => return Err($crate::check::core::miss($requirement, $expected, $seen)),
        }
    };
}
pub(crate) use ensure;

/// Requires the same names on both sides, and says which are not.
pub(crate) fn same_names(
    requirement: &str,
    what: &str,
    expected: impl IntoIterator<Item: Display>,
    seen: impl IntoIterator<Item: Display>,
) -> Judged {
    let expected: BTreeSet<_> = expected.into_iter().map(|name| name.to_string()).collect();
    let seen: BTreeSet<_> = seen.into_iter().map(|name| name.to_string()).collect();
    let missing = expected.difference(&seen).map(|name| format!("no {name}"));
    let extra = seen.difference(&expected).map(|name| format!("also {name}"));
    let differences: Vec<_> = missing.chain(extra).collect();
    ensure!(differences.is_empty(), requirement, what, differences.join("; "));
    Ok(())
}

/// The start of some output, in quotes.
pub(crate) fn excerpt(bytes: impl AsRef<[u8]>) -> String {
    format!("`{}`", crate::text::excerpt(&String::from_utf8_lossy(bytes.as_ref())))
}
