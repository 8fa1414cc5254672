//! [`DisplayStatus`]: how a result is shown once strictness is known. Every format takes its words
//! from here.

use std::{collections::BTreeMap, fmt};

use career_cases::Level;

use super::{CaseResult, Status};

/// A [`Status`] as a reader needs it, from the least alarming to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum DisplayStatus {
    NotApplicable,
    Passed,
    /// A required case that passed, but has a hardened finding.
    PassedWithFinding,
    KnownFailure,
    Unsupported,
    /// A hardened failure in a run that was not strict.
    NotHardened,
    /// A hardened failure in a strict run.
    FailedHardened,
    Error,
    /// A required failure.
    Failed,
}

/// The colour that a status is shown in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Neutral,
    Good,
    Warning,
    Bad,
}

/// How many cases had each status.
#[derive(Debug, Default)]
pub(crate) struct Tally(BTreeMap<DisplayStatus, usize>);

impl DisplayStatus {
    pub(crate) fn of(result: &CaseResult, strict: bool) -> Self {
        let is_hardened = result.main_finding().is_some_and(|it| it.level == Level::Hardened);
        match result.status {
            Status::Passed if result.findings.is_empty() => Self::Passed,
            Status::Passed => Self::PassedWithFinding,
            Status::Failed if !result.fails_the_run(strict) => Self::NotHardened,
            Status::Failed if is_hardened => Self::FailedHardened,
            Status::Failed => Self::Failed,
            Status::KnownFailure => Self::KnownFailure,
            Status::Unsupported => Self::Unsupported,
            Status::NotApplicable => Self::NotApplicable,
            Status::Error => Self::Error,
        }
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::NotApplicable => "not applicable",
            Self::Passed => "passed",
            Self::PassedWithFinding => "passed with a finding",
            Self::KnownFailure => "known failure",
            Self::Unsupported => "unsupported",
            Self::NotHardened => "not hardened",
            Self::FailedHardened => "failed as hardened",
            Self::Error => "error",
            Self::Failed => "failed",
        }
    }

    pub(crate) fn is_pass(self) -> bool {
        matches!(self, Self::Passed | Self::PassedWithFinding)
    }

    pub(crate) fn fails_the_run(self) -> bool {
        self >= Self::FailedHardened
    }

    pub(crate) fn tone(self) -> Tone {
        match self {
            Self::NotApplicable => Tone::Neutral,
            Self::Passed => Tone::Good,
            _ if self.fails_the_run() => Tone::Bad,
            _ => Tone::Warning,
        }
    }
}

impl Tone {
    /// A symbol that says the same as the colour, for those who do not see it.
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Neutral => "–",
            Self::Good => "✓",
            Self::Warning => "!",
            Self::Bad => "✕",
        }
    }
}

impl Tally {
    pub(crate) fn add(&mut self, status: DisplayStatus) {
        *self.0.entry(status).or_default() += 1;
    }

    pub(crate) fn number(&self, status: DisplayStatus) -> usize {
        self.0.get(&status).copied().unwrap_or_default()
    }

    /// The statuses that occurred, the worst first.
    pub(crate) fn counts(&self) -> impl Iterator<Item = (DisplayStatus, usize)> {
        self.0.iter().rev().map(|(status, number)| (*status, *number))
    }

    pub(crate) fn worst(&self) -> DisplayStatus {
        self.counts().next().map_or(DisplayStatus::NotApplicable, |(worst, _)| worst)
    }

    /// The number that passed, over the number that apply unless that is all of them.
    pub(crate) fn score(&self) -> String {
        let of = |wanted: fn(DisplayStatus) -> bool| -> usize {
            self.counts().filter(|(it, _)| wanted(*it)).map(|(_, number)| number).sum()
        };
        let passed = of(DisplayStatus::is_pass);
        match of(|it| it != DisplayStatus::NotApplicable) {
            0 => String::new(),
            apply if apply == passed => passed.to_string(),
            apply => format!("{passed}/{apply}"),
        }
    }
}

impl FromIterator<DisplayStatus> for Tally {
    fn from_iter<I: IntoIterator<Item = DisplayStatus>>(statuses: I) -> Self {
        let mut tally = Self::default();
        statuses.into_iter().for_each(|status| tally.add(status));
        tally
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self.counts().map(|(status, number)| format!("{number} {}", status.label()));
        f.write_str(&counts.collect::<Vec<_>>().join(", "))
    }
}
