//! The format of a known-failures file.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use career_cases::CaseId;
use career_matrix::Target;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::signature::Signature;
use crate::host;

pub(super) const FORMAT: u32 = 1;

/// The cases that are known to fail.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "KnownFailures")]
pub(super) struct File {
    /// The version of this format.
    #[schemars(with = "Option<u32>")]
    format: Option<Spanned<u32>>,
    /// One for each case.
    #[serde(default)]
    #[schemars(with = "Vec<Entry>", !default)]
    failure: Vec<Spanned<Entry>>,
}

/// One case that is known to fail.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    /// The case's whole id.
    pub(super) case: CaseId,
    /// Where it fails, such as `linux-x64-gnu`. The default is everywhere.
    #[serde(default)]
    pub(super) targets: Vec<String>,
    /// Why it fails, or why that is accepted.
    pub(super) reason: String,
    /// The way that it fails.
    pub(super) fails: Signature,
}

impl Entry {
    pub(super) fn is_for(&self, target: &str) -> bool {
        self.targets.is_empty() || self.targets.iter().any(|key| key == target)
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.targets.is_empty() || self.targets.iter().any(|key| other.is_for(key))
    }

    fn problem(&self) -> Option<String> {
        let is_a_host = |key: &str| key == host::UNKNOWN || Target::named(key).is_some();
        if let Some(key) = self.targets.iter().find(|key| !is_a_host(key)) {
            let known: Vec<_> = Target::all().iter().map(|target| target.key.as_str()).collect();
            Some(format!("there is no target {key:?}; use {}", known.join(", ")))
        } else if self.reason.trim().is_empty() {
            Some("`reason` is empty".to_owned())
        } else {
            self.fails
                .is_empty()
                .then(|| "`fails` is empty; --write-known-failures fills it in".to_owned())
        }
    }
}

pub(super) fn read(path: &Path) -> Result<String> {
    career_cases::read_text(path)
        .with_context(|| format!("cannot read the known failures in {}", path.display()))
}

/// The entries in `text`, each with its line.
pub(super) fn parse(path: &Path, text: &str) -> Result<Vec<(usize, Entry)>> {
    let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line = |offset: usize| breaks.partition_point(|end| *end < offset) + 1;
    let mistake = |offset, cause: &str| anyhow!("{}:{}: {cause}", path.display(), line(offset));

    let file: File = toml::from_str(text)
        .map_err(|error| mistake(error.span().unwrap_or_default().start, error.message()))?;
    if let Some(format) = file.format.filter(|format| *format.get_ref() != FORMAT) {
        return Err(mistake(
            format.span().start,
            &format!("this version reads only format {FORMAT}"),
        ));
    }
    let entries = file.failure.into_iter().map(|entry| match entry.get_ref().problem() {
        Some(problem) => Err(mistake(entry.span().start, &problem)),
        None => Ok((line(entry.span().start), entry.into_inner())),
    });
    entries.collect()
}
