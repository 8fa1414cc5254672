//! The stored form of a Core's schemas and answers. It holds digests and structure, never text.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use career_matrix::Version;
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize, Serializer, ser::Error};
use serde_json::value::to_raw_value;

use super::{answer::Answers, schema::Outlines};

/// Here and not in `career-matrix`, which every adapter links.
static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/baselines");

/// Also the version of how schemas, requests and answers are reduced to digests.
const FORMAT: u32 = 1;
const EXTENSION: &str = "baseline.json";

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Baseline {
    format: u32,
    pub(super) version: Version,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) derived: Option<Derivation>,
    /// The release whose targets and launcher `capture` copied, for want of a launcher package.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) packaging_from: Option<Version>,
    #[serde(default, serialize_with = "one_a_line")]
    pub(super) schemas: Outlines,
    #[serde(default, serialize_with = "one_a_line")]
    pub(super) answers: Answers,
}

/// Says that a release was never run, and that a built-in baseline stands in for its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Derivation {
    pub(super) from: Version,
    pub(super) because: String,
}

impl Baseline {
    pub(super) fn new(version: Version, schemas: Outlines, answers: Answers) -> Self {
        Self { format: FORMAT, version, derived: None, packaging_from: None, schemas, answers }
    }

    /// Where the baseline of a release file is kept.
    pub(super) fn path_for(release_file: &Path) -> PathBuf {
        release_file.with_extension(EXTENSION)
    }

    pub(super) fn known(version: &Version) -> Result<Option<Self>> {
        let file = BUILT_IN.get_file(format!("{version}.{EXTENSION}"));
        let baseline = file.and_then(|it| it.contents_utf8()).map(|it| Self::parse(it, version));
        baseline.transpose().with_context(|| format!("the baseline of {version} is damaged"))
    }

    /// The baseline of `version` beside its release file, if there is one.
    pub(super) fn beside(release_file: &Path, version: &Version) -> Result<Option<Self>> {
        let path = Self::path_for(release_file);
        let read = || {
            // Opening a named pipe would block.
            ensure!(path.metadata()?.is_file(), "it is not a file");
            Self::parse(&career_cases::read_text(&path)?, version)
        };
        let baseline = path.symlink_metadata().is_ok().then(read).transpose();
        baseline.with_context(|| format!("cannot read the baseline {}", path.display()))
    }

    fn parse(text: &str, version: &Version) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        // First, so that a later format is not blamed for its new members.
        let Header { format } = serde_json::from_str(text)?;
        ensure!(format == FORMAT, "its format is {format}, and we read {FORMAT}");
        let baseline: Self = serde_json::from_str(text)?;
        ensure!(baseline.version == *version, "it is of {}, not {version}", baseline.version);

        let Some(Derivation { from, .. }) = &baseline.derived else { return Ok(baseline) };
        let source = Self::known(from)?;
        let Self { schemas, answers, .. } =
            source.with_context(|| format!("it is derived from {from}, which is not built in"))?;
        Ok(Self { schemas, answers, ..baseline })
    }
}

/// Keeps the file short, and a change to it readable.
fn one_a_line<S: Serializer>(
    map: &BTreeMap<impl Serialize, impl Serialize>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let lines = map.iter().map(|(key, value)| Ok((key, to_raw_value(value)?)));
    to.collect_map(lines.collect::<serde_json::Result<Vec<_>>>().map_err(S::Error::custom)?)
}
