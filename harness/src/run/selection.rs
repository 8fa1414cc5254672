use std::{path::PathBuf, str::FromStr};

use anyhow::{Result, bail, ensure};
use career_cases::{Case, Subject, Suite};
use globset::{Glob, GlobMatcher};

use crate::model::Partition;

/// Which cases to take.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Selection {
    /// Take only the cases whose id starts with this, or matches it as a glob
    #[arg(value_name = "FILTER")]
    pub(crate) filters: Vec<Filter>,
    /// Take only shard K of N. A case's shard depends on its id alone
    #[arg(long, value_name = "K/N")]
    pub(crate) partition: Option<Partition>,
    /// Also take the cases that wait out a long default
    #[arg(long)]
    pub(crate) slow: bool,
    /// Take only the cases that test this.
    #[arg(skip)]
    pub(crate) subject: Option<Subject>,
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
        for filter in &self.filters {
            match suite.cases().filter(|case| filter.matches(case)).map(|case| case.slow).min() {
                None => bail!(
                    "no case matches {:?}; `career-conformance list` shows them all",
                    filter.text
                ),
                Some(true) if !self.slow => {
                    bail!("only slow cases match {:?}; add --slow", filter.text)
                }
                Some(_) => {}
            }
        }
        let cases: Vec<&Case> = suite
            .cases()
            .filter(|case| self.slow || !case.slow)
            .filter(|case| self.subject.is_none_or(|subject| case.subject() == subject))
            .filter(|case| {
                self.filters.is_empty() || self.filters.iter().any(|it| it.matches(case))
            })
            .filter(|case| self.partition.is_none_or(|partition| partition.contains(case)))
            .collect();
        ensure!(!cases.is_empty(), "no case is selected");
        Ok(cases)
    }
}

/// An id prefix or a glob.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub(crate) text: String,
    glob: Option<GlobMatcher>,
}

impl Filter {
    fn matches(&self, case: &Case) -> bool {
        self.glob
            .as_ref()
            .map_or_else(|| case.id.starts_with(&self.text), |glob| glob.is_match(&*case.id))
    }
}

impl FromStr for Filter {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let glob = text.contains(['*', '?', '[', '{']).then(|| Glob::new(text)).transpose()?;
        Ok(Self { text: text.to_owned(), glob: glob.map(|glob| glob.compile_matcher()) })
    }
}
