use std::{collections::HashSet, ptr};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::json;
use crate::{Error, ErrorCode::ManagedContractInvalid};

const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

/// Keywords whose members are named by the schema's author, so that `$ref` there is only a name.
const NAME_MAPS: [&str; 4] = ["$defs", "dependentSchemas", "patternProperties", "properties"];

/// Checks that `text` is a Draft 2020-12 schema called `file_name` that needs no other document.
pub fn bundle(text: &str, file_name: &str) -> Result<(), Error> {
    let is_named = |schema: &Value| {
        let name = schema["$id"].as_str().and_then(|id| id.rsplit_once('/'));
        schema["$schema"] == DRAFT && name.is_some_and(|(_, name)| name == file_name)
    };
    let Some(schema) = json::parse_without_repeated_keys(text).filter(is_named) else {
        return Err(ManagedContractInvalid
            .because("A schema bundle of the executable is not the expected one. Reinstall it."));
    };
    let mut links = Links::default();
    links.collect(&schema, &schema);
    if links.references.iter().all(|(reference, base)| links.resolves(reference, base)) {
        return Ok(());
    }
    Err(ManagedContractInvalid
        .because("A schema bundle of the executable is not self-contained. Reinstall it."))
}

/// References are looked up and never followed, so cycles do no harm.
#[derive(Default)]
struct Links<'a> {
    /// Each reference is paired with the schema that its `#` stands for.
    references: Vec<(&'a Value, &'a Value)>,
    /// Each anchor is paired with its schema's address, since it is not visible under another `$id`.
    anchors: HashSet<(&'a str, *const Value)>,
}

impl<'a> Links<'a> {
    fn collect(&mut self, schema: &'a Value, base: &'a Value) {
        let base = if schema["$id"].is_string() { schema } else { base };
        for item in schema.as_array().into_iter().flatten() {
            self.collect(item, base);
        }
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            match (keyword.as_str(), value) {
                ("$ref" | "$dynamicRef", _) => self.references.push((value, base)),
                ("$anchor" | "$dynamicAnchor", Value::String(name)) => {
                    self.anchors.insert((name, ptr::from_ref(base)));
                }
                // Only a schema can be named `$ref`: text there would be read as a reference.
                (keyword, Value::Object(named))
                    if NAME_MAPS.contains(&keyword) && !named.values().any(Value::is_string) =>
                {
                    named.values().for_each(|schema| self.collect(schema, base));
                }
                _ => self.collect(value, base),
            }
        }
    }

    fn resolves(&self, reference: &Value, base: &Value) -> bool {
        let fragment = reference.as_str().and_then(|reference| reference.strip_prefix('#'));
        let fragment = fragment.and_then(|text| percent_decode_str(text).decode_utf8().ok());
        fragment.is_some_and(|to| {
            base.pointer(&to).is_some() || self.anchors.contains(&(&*to, ptr::from_ref(base)))
        })
    }
}
