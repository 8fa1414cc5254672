use std::{borrow::Cow, collections::BTreeMap, fmt, sync::LazyLock};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// One thing that an adapter or a Core is held to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Requirement {
    /// Its group and number, such as `UTF-1`.
    pub id: String,
    /// Whether it always counts.
    pub level: Level,
    /// What it asks.
    pub text: String,
}

/// How much a requirement weighs.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Upstream states it.
    Required,
    /// It goes beyond upstream, and counts only in a strict run.
    Hardened,
}

/// The id of a known [`Requirement`]. Each has a constant, such as [`RequirementId::UTF_1`], and
/// they sort in the contract's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(into = "&str")]
pub struct RequirementId(usize);

include!(concat!(env!("OUT_DIR"), "/requirement_ids.rs"));

#[derive(Deserialize)]
struct File {
    groups: BTreeMap<String, String>,
    requirement: Vec<Requirement>,
}

static FILE: LazyLock<File> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/requirements.toml"))
        .expect("a test checks the built-in requirements")
});

impl Requirement {
    /// Every requirement, adapters' first.
    pub fn all() -> &'static [Self] {
        &FILE.requirement
    }

    /// The letters before the dash, such as `UTF`.
    pub fn group(&self) -> &str {
        Self::group_of(&self.id)
    }

    /// The group of the requirement with this id.
    pub fn group_of(id: &str) -> &str {
        id.split('-').next().unwrap_or_default()
    }

    /// What a group is about, in a word or two.
    pub fn group_title(group: &str) -> Option<&'static str> {
        FILE.groups.get(group).map(String::as_str)
    }
}

impl RequirementId {
    /// The requirement with this id, if there is one.
    pub fn find(id: &str) -> Option<Self> {
        Requirement::all().iter().position(|requirement| requirement.id == id).map(Self)
    }

    /// The requirement itself.
    pub fn get(self) -> &'static Requirement {
        &Requirement::all()[self.0]
    }
}

impl From<RequirementId> for &'static str {
    fn from(id: RequirementId) -> Self {
        &id.get().id
    }
}

impl<'de> Deserialize<'de> for RequirementId {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = String::deserialize(deserializer)?;
        Self::find(&id)
            .ok_or_else(|| serde::de::Error::custom(format!("there is no requirement {id:?}")))
    }
}

impl JsonSchema for RequirementId {
    fn schema_name() -> Cow<'static, str> {
        "RequirementId".into()
    }

    /// Each id with its text, which an editor shows beside the completion.
    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let ids = Requirement::all()
            .iter()
            .map(|it| json_schema!({ "const": it.id, "description": it.text }));
        json_schema!({ "oneOf": ids.collect::<Vec<_>>() })
    }
}

impl fmt::Display for RequirementId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.get().id)
    }
}

impl fmt::Debug for RequirementId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Level {
    /// Whether a failure at this level fails the run.
    pub fn counts(self, strict: bool) -> bool {
        strict || self == Self::Required
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Required => "required",
            Self::Hardened => "hardened",
        })
    }
}
