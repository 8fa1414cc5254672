//! What a report says of how it was made, so that the gate need not take its verdict on trust.

use std::{collections::BTreeSet, env, fmt, fs::File, io::Read, path::Path};

use anyhow::{Context, Result};
use career_cases::{Case, Subject};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::text::count;

/// Whether the harness ran on the hardware and system that it was built for.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Execution {
    /// The harness ran directly on the machine.
    Native,
    /// The harness ran under an emulator or a translator.
    Emulated,
}

/// The Core that gave the honest answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Core {
    /// Whether it was the fake or a real Core.
    pub kind: CoreKind,
    /// The SHA-256 of its executable. The fake's is the harness's own.
    pub sha256: String,
}

/// A kind of Core.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum CoreKind {
    /// The built-in fake.
    Fake,
    /// A real `career`.
    Real,
}

/// The cases that were selected, before any were left to other shards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Scope {
    /// Whether they test an adapter, Core or both.
    pub subjects: BTreeSet<Subject>,
    /// Whether the slow ones were asked for.
    pub slow: bool,
    /// How many there are.
    pub cases: usize,
    /// The SHA-256 of their ids in order, each followed by a line feed.
    pub digest: String,
}

impl Core {
    /// The real Core at `executable`, or else the fake.
    pub(crate) fn identify(executable: Option<&Path>) -> Result<Self> {
        let (kind, path) = match executable {
            Some(path) => (CoreKind::Real, path.to_owned()),
            None => (CoreKind::Fake, env::current_exe()?),
        };
        let sha256 = sha256_of(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { kind, sha256 })
    }
}

impl fmt::Display for CoreKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Fake => "fake",
            Self::Real => "real",
        })
    }
}

impl Scope {
    pub(crate) fn of(cases: &[&Case], slow: bool) -> Self {
        Self {
            subjects: cases.iter().map(|case| case.subject()).collect(),
            slow,
            cases: cases.len(),
            digest: Self::digest_of(cases.iter().map(|case| &*case.id)),
        }
    }

    pub(crate) fn digest_of<'a>(ids: impl Iterator<Item = &'a str>) -> String {
        let mut ids: Vec<_> = ids.collect();
        ids.sort_unstable();
        let hash =
            ids.iter().fold(Sha256::new(), |hash, id| hash.chain_update(id).chain_update("\n"));
        hex::encode(hash.finalize())
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subjects = self.subjects.iter().map(|subject| match subject {
            Subject::Adapter => "adapter",
            Subject::Core => "Core",
        });
        let noun = format!("{} case", subjects.collect::<Vec<_>>().join(" and "));
        write!(
            f,
            "{}{}",
            count(self.cases, &noun),
            if self.slow { ", the slow ones too" } else { "" }
        )
    }
}

fn sha256_of(path: &Path) -> std::io::Result<String> {
    let (mut file, mut hash, mut block) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    while let read @ 1.. = file.read(&mut block)? {
        hash.update(&block[..read]);
    }
    Ok(hex::encode(hash.finalize()))
}
