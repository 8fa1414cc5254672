//! [`DisplayStatus`]: how a result is shown once strictness is known.
//!
//! Every format takes its words from here.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

use super::{CaseResult, Status};

/// A [`Status`] as a reader needs it, from the least alarming to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum DisplayStatus {
    NotApplicable,
    Passed,
    /// A required case that passed, but has a hardened finding.
    PassedWithFinding,
    KnownFailure,
    Unsupported,
    /// A failure that counts only in a strict run, in a run that was not.
    NotHardened,
    Error,
    Failed,
}

/// The colour and symbol that a status is shown with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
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
        match result.status {
            Status::Passed if result.findings.is_empty() => Self::Passed,
            Status::Passed => Self::PassedWithFinding,
            Status::Failed if result.fails_the_run(strict) => Self::Failed,
            Status::Failed => Self::NotHardened,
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
            Self::PassedWithFinding => "passed, but",
            Self::KnownFailure => "known failure",
            Self::Unsupported => "unsupported",
            Self::NotHardened => "not hardened",
            Self::Error => "error",
            Self::Failed => "failed",
        }
    }

    pub(crate) fn is_pass(self) -> bool {
        matches!(self, Self::Passed | Self::PassedWithFinding)
    }

    pub(crate) fn tone(self) -> Tone {
        match self {
            Self::NotApplicable => Tone::Neutral,
            Self::Passed => Tone::Good,
            Self::Error | Self::Failed => Tone::Bad,
            _ => Tone::Warning,
        }
    }
}

impl Tone {
    /// A symbol that says the same as the colour, for those who do not see it.
    pub(crate) fn glyph(self) -> &'static str {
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

    /// The statuses that occurred, the worst first.
    pub(crate) fn counts(&self) -> impl Iterator<Item = (DisplayStatus, usize)> {
        self.0.iter().rev().map(|(status, number)| (*status, *number))
    }

    /// The tone of the worst status.
    pub(crate) fn tone(&self) -> Tone {
        self.counts().next().map_or(Tone::Neutral, |(worst, _)| worst.tone())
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
        let counts = self.counts().map(|(status, number)| match status {
            DisplayStatus::PassedWithFinding => format!("{number} passed with a hardened finding"),
            _ => format!("{number} {}", status.label()),
        });
        f.write_str(&counts.collect::<Vec<_>>().join(", "))
    }
}
