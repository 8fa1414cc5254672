//! [`Bug`] names each planted bug, and at most one is on in a process.
//!
//! To plant one, add its entry to `list.rs`, and put one small `if Bug::Name.is_on()` where an
//! author would make the mistake. If the faulty code needs more than a few lines, or remembers
//! something between calls, it goes in a module here, so that the right code stays readable.

pub(crate) mod files;
pub(crate) mod history;
mod list;
pub(crate) mod text;

use std::fmt;
use std::sync::OnceLock;

pub(crate) use list::{Bug, PLANTED};

static SWITCHED_ON: OnceLock<Bug> = OnceLock::new();

impl Bug {
    pub(crate) fn named(name: &str) -> Option<Self> {
        PLANTED.iter().map(|entry| entry.bug).find(|bug| bug.name() == name)
    }

    /// The variant's name in kebab case.
    pub(crate) fn name(self) -> String {
        let mut name = String::new();
        for letter in format!("{self:?}").chars() {
            if letter.is_ascii_uppercase() && !name.is_empty() {
                name.push('-');
            }
            name.push(letter.to_ascii_lowercase());
        }
        name
    }

    pub(crate) fn switch_on(self) {
        SWITCHED_ON.set(self).expect("only one bug is switched on");
    }

    pub(crate) fn is_on(self) -> bool {
        SWITCHED_ON.get() == Some(&self)
    }
}

/// What the list says of one bug.
pub(crate) struct Entry {
    pub(crate) bug: Bug,
    pub(crate) round: u8,
    requirement: &'static str,
    description: &'static str,
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bug, round, requirement, description } = self;
        write!(f, "{round} {} {requirement} {}", bug.name(), description.trim())
    }
}

/// Declares the [`Bug`] enum and the [`PLANTED`] table from one list.
macro_rules! bugs {
    ($(round $round:literal {
        $($(#[doc = $description:literal])+ $name:ident breaks $requirement:literal,)*
    })*) => {
        /// One way in which this adapter can break the contract.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Bug {
            $($($(#[doc = $description])+ $name,)*)*
        }

        /// Every bug, in the order of the list.
        pub(crate) const PLANTED: &[super::Entry] = &[$($(super::Entry {
            bug: Bug::$name,
            round: $round,
            requirement: $requirement,
            description: concat!($($description),+),
        },)*)*];
    };
}
use bugs;

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    fn source_under(path: &Path) -> String {
        match fs::read_dir(path) {
            Ok(entries) => entries.map(|entry| source_under(&entry.unwrap().path())).collect(),
            Err(_) => fs::read_to_string(path).unwrap(),
        }
    }

    #[test]
    fn a_bug_is_found_by_its_kebab_case_name() {
        assert_eq!(Bug::named("first-mode-sticks"), Some(Bug::FirstModeSticks));
        assert_eq!(Bug::named("FirstModeSticks"), None);
    }

    /// A bug with no switch would count as one that the cases miss.
    #[test]
    fn every_listed_bug_has_a_switch() {
        let source = source_under(Path::new("src"));
        for Entry { bug, .. } in PLANTED {
            assert!(source.contains(&format!("Bug::{bug:?}.is_on()")), "{bug:?} has no switch");
        }
    }
}
