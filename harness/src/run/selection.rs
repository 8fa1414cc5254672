//! [`Selection`]: which of the suite's cases a command takes.

use std::{collections::BTreeSet, path::PathBuf, str::FromStr};

use anyhow::{Context, Result, bail, ensure};
use career_cases::{Case, Level, Subject, Suite};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use globset::{Glob, GlobMatcher};

use crate::model::Partition;

// A doc comment here would replace the help text of each command that includes these arguments.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Selection {
    /// Take only the cases with this id prefix or glob, or of this requirement (ACQ-4) or group (ACQ)
    #[arg(value_name = "FILTER")]
    pub(crate) filters: Vec<Filter>,
    /// Take only the cases of this level
    #[arg(long, value_parser = level_parser())]
    pub(crate) level: Option<Level>,
    /// Take only shard K of N. A case's shard depends on its id alone
    #[arg(long, value_name = "K/N")]
    pub(crate) partition: Option<Partition>,
    /// Also take the cases that wait out a long default
    #[arg(long)]
    pub(crate) slow: bool,
    /// Take only the cases that test this.
    #[arg(skip)]
    pub(crate) subject: Option<Subject>,
    /// Take only these cases, which failed when they last ran.
    #[arg(skip)]
    pub(crate) failed: Option<BTreeSet<String>>,
}

/// An id prefix, a glob, a requirement or a group of requirements.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    text: String,
    glob: Option<GlobMatcher>,
}

impl Selection {
    /// The built-in cases and those in `folders`.
    pub(crate) fn load(folders: &[PathBuf]) -> Result<Suite> {
        let mut suite = Suite::built_in()?;
        folders.iter().try_for_each(|folder| suite.add_folder(folder))?;
        Ok(suite)
    }

    /// A filter that selects nothing is an error, since a typo would otherwise pass unseen.
    pub(crate) fn apply<'s>(&self, suite: &'s Suite) -> Result<Vec<&'s Case>> {
        for filter @ Filter { text, .. } in &self.filters {
            match suite.cases().filter(|case| filter.matches(case)).map(|case| case.slow).min() {
                None => bail!("no case matches {text:?}; `career-conformance list` shows them all"),
                Some(true) if !self.slow => bail!("only slow cases match {text:?}; add --slow"),
                Some(_) => {}
            }
        }
        let cases: Vec<&Case> = suite.cases().filter(|case| self.takes(case)).collect();
        ensure!(!cases.is_empty(), "no case is selected");
        Ok(cases)
    }

    /// The one case with this id.
    pub(crate) fn find<'s>(suite: &'s Suite, id: &str) -> Result<&'s Case> {
        suite.get(id).with_context(|| match suite.cases().find(|case| case.id.starts_with(id)) {
            Some(case) => {
                format!("{id:?} is only the start of an id; give a whole one, such as {}", case.id)
            }
            None => format!("there is no case {id:?}; `career-conformance list` shows them all"),
        })
    }

    fn takes(&self, case: &Case) -> bool {
        self.failed.as_ref().map_or(self.slow || !case.slow, |ids| ids.contains(&*case.id))
            && self.subject.is_none_or(|subject| case.subject() == subject)
            && self.level.is_none_or(|level| case.level == level)
            && (self.filters.is_empty() || self.filters.iter().any(|it| it.matches(case)))
            && self.partition.is_none_or(|partition| partition.contains(case))
    }

    /// Each argument that leaves cases out of every shard, as a report records it.
    pub(crate) fn describe_filters(&self) -> Vec<String> {
        let level = self.level.map(|level| format!("--level {level}"));
        let failed = self.failed.as_ref().map(|_| "--failed".to_owned());
        self.filters.iter().map(|it| it.text.clone()).chain(level).chain(failed).collect()
    }
}

impl Filter {
    fn matches(&self, case: &Case) -> bool {
        if let Some(glob) = &self.glob {
            return glob.is_match(&*case.id);
        }
        // Case ids are lowercase and groups are uppercase, so that `core` is never read as a group.
        case.id.starts_with(&self.text)
            || case.covers.iter().map(|id| id.get()).any(|requirement| {
                requirement.id.eq_ignore_ascii_case(&self.text) || requirement.group() == self.text
            })
    }
}

impl FromStr for Filter {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let glob = text.contains(['*', '?', '[', '{']).then(|| Glob::new(text)).transpose()?;
        Ok(Self { text: text.to_owned(), glob: glob.map(|glob| glob.compile_matcher()) })
    }
}

fn level_parser() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(["required", "hardened"])
        .map(|name| if name == "required" { Level::Required } else { Level::Hardened })
}

#[cfg(test)]
mod tests {
    use career_cases::RequirementId;

    use super::*;

    fn select<'s>(suite: &'s Suite, filter: &str, level: Option<Level>) -> Result<Vec<&'s Case>> {
        Selection { filters: vec![filter.parse()?], level, ..Selection::default() }.apply(suite)
    }

    #[test]
    fn a_requirement_selects_its_own_cases_and_not_those_of_a_longer_id() {
        let suite = Suite::built_in().unwrap();
        let covering = suite.cases().filter(|it| it.covers.contains(&RequirementId::RES_1));
        let covering: Vec<_> = covering.collect();
        assert_eq!(select(&suite, "RES-1", None).unwrap(), covering);
        assert_eq!(select(&suite, "res-1", None).unwrap(), covering);
        assert!(select(&suite, "RES", None).unwrap().len() > covering.len());
        assert!(select(&suite, "RES-999", None).is_err());
    }

    #[test]
    fn the_two_levels_divide_a_selection() {
        let suite = Suite::built_in().unwrap();
        let [all, required, hardened] = [None, Some(Level::Required), Some(Level::Hardened)]
            .map(|level| select(&suite, "framing/", level).unwrap());
        assert!(required.iter().all(|case| case.level == Level::Required));
        assert_eq!(required.len() + hardened.len(), all.len());
    }
}
