//! [`requirement_failure`] and [`require`] say that a Core has broken a requirement.

use std::fmt::Display;

use career_cases::RequirementId;

use crate::{
    model::{Check, Finding, NotPassed},
    text::{excerpt, printable},
};

pub(crate) fn requirement_failure(
    requirement: RequirementId,
    expected: impl Display,
    seen: impl Display,
) -> NotPassed {
    let (expected, seen) = (expected.to_string(), seen.to_string());
    Finding::of_requirement(requirement, Check::Core, &expected, &seen).into()
}

/// Returns a [`requirement_failure`] unless a condition holds. Only then are the texts built.
macro_rules! require {
    ($holds:expr, $requirement:expr, $expected:expr, $seen:expr $(,)?) => {
        match $holds {
            true => {}
            false => {
                return Err($crate::subject::core::requirement_failure(
                    $requirement,
                    $expected,
                    $seen,
                ))
            }
        }
    };
}
pub(crate) use require;

/// The requirement that `failure` is a breach of, if it is one.
pub(crate) fn breached_requirement(failure: &NotPassed) -> Option<RequirementId> {
    let NotPassed::Failed { findings, .. } = failure else { return None };
    RequirementId::find(findings.first()?.requirement.as_deref()?)
}

/// Makes a breach say which `subject` it is about, for use with `map_err`.
pub(crate) fn name_subject_in_failure(
    subject: impl Display,
) -> impl FnOnce(NotPassed) -> NotPassed {
    move |mut failure| {
        if let NotPassed::Failed { findings, .. } = &mut failure {
            for Finding { expected, .. } in findings {
                *expected = printable(&format!("{subject}: {expected}"));
            }
        }
        failure
    }
}

/// The start of some output, in backticks.
pub(crate) fn quote(bytes: impl AsRef<[u8]>) -> String {
    format!("`{}`", excerpt(&String::from_utf8_lossy(bytes.as_ref())))
}
