//! The JSON Schema of a case file as it is written, for editors.

use schemars::{
    JsonSchema, Schema, SchemaGenerator,
    generate::SchemaSettings,
    json_schema,
    transform::{RecursiveTransform, Transform},
};
use serde_json::{Map, Value, json};

use crate::{
    Body,
    file::{FORMAT, Header},
};

/// The schema of a TOML case file. It is Draft 7, which is what editors read.
///
/// Defaults, a case and a variant may each give any part of the whole, so it requires no key but
/// `id`. Loading the file finds what is missing.
pub fn file_schema() -> Schema {
    let mut generator = SchemaSettings::draft07().into_generator();
    let header = Header::json_schema(&mut generator);
    let bodies = Body::json_schema(&mut generator);
    let part = json!({ "$ref": "#/definitions/PartOfCase" });
    let rows = json!({
        "description": "Cases that differ a little. Each key is added to the id.",
        "type": "object",
        "additionalProperties": part,
    });
    let across =
        json!({ "description": "Repeats the case for each row of this table.", "type": "string" });

    let subjects =
        bodies.get("anyOf").and_then(Value::as_array).into_iter().flatten().map(|body| {
            let mut keys = properties(header.as_value(), &generator);
            keys.extend(properties(body, &generator));
            keys.extend([("variants".into(), rows.clone()), ("across".into(), across.clone())]);
            json!({ "type": "object", "properties": keys, "additionalProperties": false })
        });
    let subjects = json!({ "anyOf": subjects.collect::<Vec<_>>() });
    generator.definitions_mut().insert("PartOfCase".into(), subjects);

    let mut schema = json_schema!({
        "$schema": generator.settings().meta_schema,
        "title": "Case file",
        "type": "object",
        "properties": {
            "format": { "description": "The version of this format.", "const": FORMAT },
            "defaults": { "description": "What every case in the file starts from.", "allOf": [part] },
            "tables": { "description": "Variants that cases share by name.", "type": "object", "additionalProperties": rows },
            "case": { "type": "array", "items": { "allOf": [part] } },
        },
        "additionalProperties": false,
        "definitions": generator.take_definitions(true),
    });
    RecursiveTransform(|schema: &mut Schema| drop(schema.remove("required")))
        .transform(&mut schema);
    if let Some(case) = schema.pointer_mut("/properties/case/items") {
        case["required"] = json!(["id"]);
    }
    schema
}

/// The keys of a struct's schema, or of the one that it refers to.
fn properties(schema: &Value, generator: &SchemaGenerator) -> Map<String, Value> {
    let name = schema["$ref"].as_str().and_then(|reference| reference.rsplit('/').next());
    let schema = name.and_then(|name| generator.definitions().get(name)).unwrap_or(schema);
    schema["properties"].as_object().cloned().unwrap_or_default()
}
