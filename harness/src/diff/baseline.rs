//! A [`Baseline`] is the stored form of a Core's schemas and answers.
//!
//! It holds structure, digests, scores and labels, and none of Core's text.

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use career_matrix::{Operation, Release, Schema, Version};
use futures_util::{StreamExt, TryStreamExt, stream};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize, Serializer, ser::Error};
use serde_json::{Value, value::to_raw_value};

use super::{
    answer::{EitherAnswer, StoredAnswer},
    digest::Digest,
    request::concurrency,
    schema::{SchemaOutline, SchemaOutlines},
};
use crate::{subject::core::Core, text::pretty_json};

/// They are kept here and not in `career-matrix`, which every adapter links.
static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/baselines");

/// Format 2 adds members to format 1, and reduces schemas, requests and answers to the same digests.
const FORMAT: u32 = 2;
const EXTENSION: &str = "baseline.json";

/// The most that one Core's schemas may come to, since they are kept for the comparison.
const MAX_SCHEMA_BYTES: usize = 64 << 20;
const MAX_SCHEMAS: usize = 1_000;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Baseline {
    format: u32,
    pub version: Version,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub derived: Option<Derivation>,
    /// The release whose targets and launcher `capture` copied, because it saw no launcher package.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub packaging_from: Option<Version>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub platform: Option<LauncherPlatform>,
    #[serde(default, serialize_with = "one_a_line")]
    pub schemas: SchemaOutlines,
    /// For each operation, the parts that all its results share. In a file, its answers omit them.
    #[serde(default, serialize_with = "one_a_line")]
    shared_parts: BTreeMap<String, BTreeMap<String, Digest>>,
    /// By the digest of the request. A case may be renamed, edited or removed after its answer was
    /// stored, so its id cannot tell whether two Cores were asked the same thing.
    #[serde(default, serialize_with = "one_a_line")]
    pub answers: BTreeMap<Digest, StoredAnswer>,
    /// Every sentence in those answers.
    #[serde(default)]
    pub sentences: BTreeSet<Digest>,
}

/// Says that a release was never run, and that a built-in baseline stands in for its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Derivation {
    pub from: Version,
    pub because: String,
}

/// Where a launcher's `package.json` lets npm install it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct LauncherPlatform {
    pub engines: BTreeMap<String, String>,
    /// An empty list allows every system.
    pub os: BTreeSet<String>,
}

impl Baseline {
    /// The baseline of a live Core, with its schemas and no answers yet.
    pub(super) async fn of_schemas(
        core: &Core,
        platform: Option<LauncherPlatform>,
    ) -> Result<Self> {
        let Release { version, schemas, .. } = &*core.release;
        ensure!(schemas.len() <= MAX_SCHEMAS, "it lists more than {MAX_SCHEMAS} schemas");
        let bytes = Cell::new(0);
        let fetch = async |operation, id: &str| {
            let schema: Value = core.discover(operation, Some(id)).await?;
            bytes.update(|bytes| bytes + schema.to_string().len());
            ensure!(
                bytes.get() <= MAX_SCHEMA_BYTES,
                "its schemas are over {MAX_SCHEMA_BYTES} bytes"
            );
            Ok(schema)
        };
        let outlines = stream::iter(schemas).map(async |Schema { id, .. }| {
            let export = fetch(Operation::SchemaExport, id).await?;
            anyhow::Ok((
                id.clone(),
                SchemaOutline::new(export, fetch(Operation::SchemaBundle, id).await?),
            ))
        });
        Ok(Self {
            format: FORMAT,
            version: version.clone(),
            derived: None,
            packaging_from: None,
            platform,
            schemas: outlines.buffer_unordered(concurrency()).try_collect().await?,
            shared_parts: BTreeMap::new(),
            answers: BTreeMap::new(),
            sentences: BTreeSet::new(),
        })
    }

    /// Whether its answers have their scores, recommendations and disclaimers.
    pub(super) fn has_conclusions(&self) -> bool {
        self.format >= 2
    }

    /// The answer to the request with this digest, unless it varied when it was captured.
    pub(super) fn steady_answer(&self, key: Digest) -> Option<EitherAnswer<'_>> {
        let answer = self.answers.get(&key).filter(|answer| !answer.varies)?;
        Some(EitherAnswer::Stored(answer, self.has_conclusions()))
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
        // The format is read first, so that a later one is not blamed for its new members.
        let Header { format } = serde_json::from_str(text)?;
        ensure!(
            (1..=FORMAT).contains(&format),
            "its format is {format}, and we read 1 to {FORMAT}"
        );
        let mut baseline: Self = serde_json::from_str(text)?;
        ensure!(baseline.version == *version, "it is of {}, not {version}", baseline.version);

        for answer in baseline.answers.values_mut().filter(|answer| !answer.parts.is_empty()) {
            let shared = answer.operation.as_ref().and_then(|it| baseline.shared_parts.get(it));
            if !answer.parts.contains_key("") {
                answer.parts.extend(shared.cloned().unwrap_or_default());
            }
        }
        let Some(Derivation { from, .. }) = &baseline.derived else { return Ok(baseline) };
        let source = Self::known(from)?;
        let Self { format, schemas, answers, sentences, .. } =
            source.with_context(|| format!("it is derived from {from}, which is not built in"))?;
        Ok(Self { format, schemas, answers, sentences, ..baseline })
    }

    /// The text of its file.
    pub(super) fn into_json(mut self) -> Result<String> {
        // A result in text has one part, with the empty pointer, and shares none.
        let results = self
            .answers
            .values_mut()
            .filter(|it| !it.parts.is_empty() && !it.parts.contains_key(""));
        let mut by_operation = BTreeMap::<_, Vec<_>>::new();
        for StoredAnswer { operation, parts, .. } in results {
            if let Some(operation) = operation {
                by_operation.entry(operation.clone()).or_default().push(parts);
            }
        }
        for (operation, mut results) in by_operation {
            let mut shared = results[0].clone();
            shared.retain(|at, part| results.iter().all(|parts| parts.get(at) == Some(part)));
            // An answer must keep a part of its own, since that is what marks it as a result in JSON.
            if !shared.is_empty() && results.iter().all(|parts| parts.len() > shared.len()) {
                results.iter_mut().for_each(|parts| parts.retain(|at, _| !shared.contains_key(at)));
                self.shared_parts.insert(operation, shared);
            }
        }
        pretty_json(&self)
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
