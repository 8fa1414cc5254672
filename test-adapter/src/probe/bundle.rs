//! Checks that a schema bundle is the one asked for, and is self-contained.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::bug::Bug;

const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

/// Keywords whose own keys are names, so that a `$ref` among those keys is not a reference.
const MAPS_OF_SCHEMAS: &[&str] = &["$defs", "dependentSchemas", "patternProperties", "properties"];

pub(super) fn is_valid(bundle: &Value, file_name: &str) -> bool {
    bundle["$schema"] == DRAFT
        && bundle["$id"].as_str().is_some_and(|id| id.ends_with(&format!("/{file_name}")))
        && Resource::new(bundle).is_self_contained()
}

/// A schema with an `$id`. The references inside it start from it, and not from the whole bundle.
struct Resource<'a> {
    root: &'a Value,
    references: Vec<&'a Value>,
    anchors: Vec<&'a Value>,
    nested: Vec<Resource<'a>>,
}

impl<'a> Resource<'a> {
    fn new(root: &'a Value) -> Self {
        let mut resource = Self { root, references: vec![], anchors: vec![], nested: vec![] };
        resource.read_keywords(root);
        resource
    }

    fn read_keywords(&mut self, schema: &'a Value) {
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            match (keyword.as_str(), value) {
                ("$ref" | "$dynamicRef", _) => self.references.push(value),
                ("$anchor" | "$dynamicAnchor", _) => self.anchors.push(value),
                (keyword, Value::Object(named)) if MAPS_OF_SCHEMAS.contains(&keyword) => {
                    // Text is no schema, so under this name it can only be meant as a reference.
                    self.references.extend(named.get("$ref").filter(|value| value.is_string()));
                    named.values().for_each(|schema| self.read(schema));
                }
                _ => self.read(value),
            }
        }
    }

    fn read(&mut self, value: &'a Value) {
        match value {
            Value::Array(_) if Bug::ReferencesInArraysUnchecked.is_on() => {}
            Value::Array(items) => items.iter().for_each(|item| self.read(item)),
            _ if value["$id"].is_string() => self.nested.push(Self::new(value)),
            _ => self.read_keywords(value),
        }
    }

    fn is_self_contained(&self) -> bool {
        self.references.iter().all(|reference| self.resolves(reference))
            && self.nested.iter().all(Self::is_self_contained)
    }

    fn resolves(&self, reference: &Value) -> bool {
        let fragment = reference.as_str().and_then(|reference| reference.strip_prefix('#'));
        let Some(Ok(fragment)) = fragment.map(|text| percent_decode_str(text).decode_utf8()) else {
            return false;
        };
        self.root.pointer(&fragment).is_some()
            || self.anchors.iter().any(|name| **name == *fragment)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn accepts(reference: &str) -> bool {
        let bundle = json!({
            "$schema": DRAFT,
            "$id": "schemas/a.json",
            "properties": { "$ref": true, "a/b c": { "$anchor": "here" } },
            "anyOf": [{ "$ref": reference }],
        });
        is_valid(&bundle, "a.json")
    }

    #[test]
    fn a_reference_must_be_local_and_resolve() {
        for reference in ["#", "#/anyOf/0", "#/properties/a~1b%20c", "#here"] {
            assert!(accepts(reference), "{reference}");
        }
        for reference in ["", "b.json#", "#/anyOf/1", "#there"] {
            assert!(!accepts(reference), "{reference}");
        }
    }
}
