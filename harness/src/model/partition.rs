use std::{fmt, str::FromStr};

use anyhow::{Context, Result, ensure};
use career_cases::Case;
use sha2::{Digest, Sha256};

/// One shard of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Partition {
    pub(crate) shard: u32,
    pub(crate) of: u32,
}

impl Partition {
    pub(crate) fn contains(self, case: &Case) -> bool {
        let hash = Sha256::digest(case.id.as_bytes());
        u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]) % self.of + 1 == self.shard
    }
}

impl FromStr for Partition {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (shard, of) = text.split_once('/').context("write it like 1/4")?;
        let (shard, of) = (shard.parse()?, of.parse()?);
        ensure!((1..=of).contains(&shard), "K must be from 1 to N");
        Ok(Self { shard, of })
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.shard, self.of)
    }
}
