//! How a result reads once strictness is known. Every format takes its words from here.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

use super::{CaseResult, Status};

/// A [`Status`] as a reader needs it, from the least alarming to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum DisplayStatus {
    NotApplicable,
    Passed,
    /// A required case that held, with a hardened finding on the side.
    PassedBut,
    KnownFailure,
    Unsupported,
    /// A failure that counts only in a strict run, in a run that was not.
    NotHardened,
    Error,
    Failed,
}

/// What an outcome should look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tone {
    Quiet,
    Good,
    Wary,
    Bad,
}

/// How many cases had each outcome.
#[derive(Debug, Default)]
pub(crate) struct Tally(BTreeMap<DisplayStatus, usize>);

impl DisplayStatus {
    pub(crate) fn of(result: &CaseResult, strict: bool) -> Self {
        match result.status {
            Status::Passed if result.findings.is_empty() => Self::Passed,
            Status::Passed => Self::PassedBut,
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
            Self::PassedBut => "passed, but",
            Self::KnownFailure => "known failure",
            Self::Unsupported => "unsupported",
            Self::NotHardened => "not hardened",
            Self::Error => "error",
            Self::Failed => "failed",
        }
    }

    pub(crate) fn tone(self) -> Tone {
        match self {
            Self::NotApplicable => Tone::Quiet,
            Self::Passed => Tone::Good,
            Self::Error | Self::Failed => Tone::Bad,
            _ => Tone::Wary,
        }
    }
}

impl Tone {
    /// Says the same as the colour, for those who do not see it.
    pub(crate) fn glyph(self) -> &'static str {
        match self {
            Self::Quiet => "–",
            Self::Good => "✓",
            Self::Wary => "!",
            Self::Bad => "✕",
        }
    }
}

impl Tally {
    pub(crate) fn add(&mut self, outcome: DisplayStatus) {
        *self.0.entry(outcome).or_default() += 1;
    }

    /// The outcomes that occurred, the worst first.
    pub(crate) fn counts(&self) -> impl Iterator<Item = (DisplayStatus, usize)> {
        self.0.iter().rev().map(|(outcome, number)| (*outcome, *number))
    }

    /// That of the worst outcome.
    pub(crate) fn tone(&self) -> Tone {
        self.counts().next().map_or(Tone::Quiet, |(worst, _)| worst.tone())
    }

    /// The number that passed, over the number that apply unless that is all of them.
    pub(crate) fn score(&self) -> String {
        let of = |wanted: fn(DisplayStatus) -> bool| -> usize {
            self.counts().filter(|(it, _)| wanted(*it)).map(|(_, number)| number).sum()
        };
        let passed = of(|it| matches!(it, DisplayStatus::Passed | DisplayStatus::PassedBut));
        match of(|it| it != DisplayStatus::NotApplicable) {
            0 => String::new(),
            apply if apply == passed => passed.to_string(),
            apply => format!("{passed}/{apply}"),
        }
    }
}

impl FromIterator<DisplayStatus> for Tally {
    fn from_iter<I: IntoIterator<Item = DisplayStatus>>(outcomes: I) -> Self {
        let mut tally = Self::default();
        outcomes.into_iter().for_each(|outcome| tally.add(outcome));
        tally
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self.counts().map(|(outcome, number)| match outcome {
            DisplayStatus::PassedBut => format!("{number} passed with a hardened finding"),
            _ => format!("{number} {}", outcome.label()),
        });
        f.write_str(&counts.collect::<Vec<_>>().join(", "))
    }
}
