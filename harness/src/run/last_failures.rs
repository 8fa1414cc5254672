//! [`LastFailures`]: the ids that `--failed` runs again, kept in the user's cache folder.

use std::{collections::BTreeSet, env, fs, io, path::PathBuf};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use super::Options;
use crate::model::Report;

/// The cases whose latest run failed, for one working directory, adapter and Core.
pub(crate) struct LastFailures {
    path: PathBuf,
}

impl LastFailures {
    pub(crate) fn open(options: &Options) -> Result<Self> {
        let key = Sha256::new()
            .chain_update(env::current_dir()?.as_os_str().as_encoded_bytes())
            .chain_update(options.subject_arguments().join("\0"));
        let cache = etcetera::choose_base_strategy().context("there is no cache folder")?;
        let folder = cache.cache_dir().join("career-conformance").join("last-failures");
        Ok(Self { path: folder.join(hex::encode(&key.finalize()[..16])) })
    }

    pub(crate) fn ids(&self) -> Result<BTreeSet<String>> {
        let ids = self.read().with_context(|| format!("cannot read {}", self.path.display()))?;
        ensure!(
            !ids.is_empty(),
            "no failure is on record for this --adapter and --core in this folder; run without --failed"
        );
        Ok(ids)
    }

    /// A case that `report` did not run keeps its place, so a filtered run forgets nothing.
    pub(crate) fn update(&self, report: &Report) -> io::Result<()> {
        let mut ids = self.read()?;
        for case in &report.cases {
            if case.is_a_case() && case.fails_the_run(true) {
                ids.insert(case.id.clone());
            } else {
                ids.remove(&case.id);
            }
        }
        if ids.is_empty() {
            return fs::remove_file(&self.path);
        }
        fs::create_dir_all(self.path.with_file_name(""))?;
        fs::write(&self.path, Vec::from_iter(ids).join("\n"))
    }

    fn read(&self) -> io::Result<BTreeSet<String>> {
        if !self.path.exists() {
            return Ok(BTreeSet::new());
        }
        Ok(fs::read_to_string(&self.path)?.lines().map(String::from).collect())
    }
}
