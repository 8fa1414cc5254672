//! A schema, reduced to its structure.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value};

use crate::diff::digest::{Digest, DigestedValue};

/// Keywords that validate nothing.
const ANNOTATIONS: [&str; 4] = ["$comment", "description", "examples", "title"];
/// Keywords whose value is data, however much it looks like a schema.
const DATA: [&str; 3] = ["const", "default", "enum"];
/// Keywords whose value holds schemas under names of the author's choosing.
const NAMED: [&str; 4] = ["$defs", "dependentSchemas", "patternProperties", "properties"];

/// What is kept of one published schema.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::diff) struct SchemaOutline {
    /// The whole export, annotations and all.
    pub(super) export: DigestedValue,
    /// The bundle, without its annotations.
    pub(super) bundle: Digest,
    /// The file names of the other schemas that it refers to.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) needs: BTreeSet<String>,
    pub(super) root: SchemaNode,
}

/// A schema or subschema. What can be said to widen or narrow is held apart from the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SchemaNode {
    /// Every keyword that has no field here.
    pub(super) rule: DigestedValue,
    /// Whether it is a property that its parent does not require.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) optional: bool,
    /// The numeric keywords that start with `min` or `max`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) limits: BTreeMap<String, Number>,
    /// What `enum` allows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) choices: Option<BTreeSet<DigestedValue>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) items: Option<Box<SchemaNode>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) members: BTreeMap<String, SchemaNode>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) definitions: BTreeMap<String, SchemaNode>,
}

impl SchemaOutline {
    pub(in crate::diff) fn new(mut export: Value, mut bundle: Value) -> Self {
        let (whole, mut needs) = (DigestedValue::new(&export), BTreeSet::new());
        strip_annotations(&mut export, &mut needs);
        strip_annotations(&mut bundle, &mut BTreeSet::new());
        Self {
            export: whole,
            bundle: Digest::of_json(bundle),
            needs,
            root: SchemaNode::new(export),
        }
    }
}

impl SchemaNode {
    fn new(mut schema: Value) -> Self {
        // `true` and `false` are schemas too.
        let mut no_keywords = Map::new();
        let keywords = schema.as_object_mut().unwrap_or(&mut no_keywords);

        let mut members: BTreeMap<String, Self> = nodes(take_keyword(keywords, "properties"));
        let mut required: BTreeSet<String> = take_keyword(keywords, "required").unwrap_or_default();
        for (name, member) in &mut members {
            member.optional = !required.remove(name);
        }
        if !required.is_empty() {
            keywords.insert("required".to_owned(), required.into_iter().collect());
        }

        let is_limit = |name: &&String| name.starts_with("min") || name.starts_with("max");
        let limits: Vec<String> = keywords.keys().filter(is_limit).cloned().collect();
        let limits =
            limits.into_iter().filter_map(|it| Some((it.clone(), take_keyword(keywords, &it)?)));
        Self {
            limits: limits.collect(),
            choices: take_keyword(keywords, "enum")
                .map(|it: Vec<_>| it.iter().map(DigestedValue::new).collect()),
            items: take_keyword(keywords, "items").map(Self::new).map(Box::new),
            definitions: nodes(take_keyword(keywords, "$defs")),
            members,
            optional: false,
            rule: DigestedValue::new(&schema),
        }
    }
}

/// A keyword that has an unexpected form stays where it is, and so counts toward the node's rule.
fn take_keyword<T: serde::de::DeserializeOwned>(
    keywords: &mut Map<String, Value>,
    name: &str,
) -> Option<T> {
    let value = T::deserialize(keywords.get(name)?).ok()?;
    keywords.remove(name);
    Some(value)
}

fn nodes(schemas: Option<Map<String, Value>>) -> BTreeMap<String, SchemaNode> {
    schemas.into_iter().flatten().map(|(name, schema)| (name, SchemaNode::new(schema))).collect()
}

/// Removes from `schema` what validates nothing, and notes the files that it `needs`.
fn strip_annotations(schema: &mut Value, needs: &mut BTreeSet<String>) {
    for branch in schema.as_array_mut().into_iter().flatten() {
        strip_annotations(branch, needs);
    }
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| !ANNOTATIONS.contains(&keyword.as_str()));
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            // Adapters check the file name alone.
            ("$id", Value::String(address)) => *address = file_name(address).to_owned(),
            ("$ref", Value::String(address)) if !address.starts_with('#') => {
                needs.insert(file_name(address).to_owned());
            }
            ("enum" | "required" | "type", Value::Array(set)) => {
                set.sort_by_cached_key(Value::to_string);
            }
            (keyword, Value::Object(named)) if NAMED.contains(&keyword) => {
                named.values_mut().for_each(|schema| strip_annotations(schema, needs));
            }
            (keyword, _) if DATA.contains(&keyword) => {}
            (_, inner) => strip_annotations(inner, needs),
        }
    }
}

fn file_name(address: &str) -> &str {
    let file = address.split_once('#').map_or(address, |(file, _)| file);
    file.rsplit_once('/').map_or(file, |(_, name)| name)
}
