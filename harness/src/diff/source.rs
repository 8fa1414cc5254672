//! A [`Source`] says where the facts about one side come from.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Source {
    /// A known release.
    BuiltIn,
    /// A release file.
    File,
    /// A live executable, or its native package alone.
    Binary,
    /// A live launcher package.
    Launcher,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BuiltIn => "built in",
            Self::File => "release file",
            Self::Binary => "live binary",
            Self::Launcher => "live package",
        })
    }
}
