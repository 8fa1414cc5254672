use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

/// A release of Pi whose flags, settings and events have been checked with the real program.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PiRelease {
    pub(crate) version: String,
    /// Flags that switch off what this release added.
    pub(super) extra_flags: Vec<String>,
    /// Variables that do the same.
    pub(super) extra_variables: BTreeMap<String, String>,
    /// What comes before a model's id in the keys of the shipped model data.
    pub(super) model_key_prefix: String,
    /// Whether its events show the system prompt, as a message before the user's.
    pub(crate) reports_system_message: bool,
}

impl PiRelease {
    /// Every verified release, newest first.
    pub(super) fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<PiRelease>> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../data/pi-releases.json"))
                .expect("the built-in list of Pi's releases is valid")
        });
        &ALL
    }
}
