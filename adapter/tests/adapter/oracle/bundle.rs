use career_adapter::check;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::{Format, places, plain};

const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

pub(crate) const BUNDLE: Format = Format {
    sample: || {
        json!({
            "$schema": DRAFT,
            "$id": "https://example.invalid/a.json",
            "anyOf": [{ "$ref": "#" }, { "$ref": "#/anyOf/0" }, { "$dynamicRef": "#top" }],
            "properties": { "p": { "$ref": "#/$defs/a~1b%20c" } },
            "$defs": {
                "a/b c": { "$dynamicAnchor": "top" },
                "inner": { "$id": "b.json", "not": { "$anchor": "in" }, "items": { "$ref": "#in" } },
            },
        })
        .to_string()
    },
    judge: |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let accepted = check::bundle(&text, "a.json").is_ok();
        let right = plain(&text).map_or(Some(false), |schema| is_sound(&schema));
        assert!(right.is_none_or(|right| right == accepted), "{text}");
        accepted
    },
};

/// This is `None` if the answer depends on a `$ref` that is not text, which may be only the name
/// of a property.
fn is_sound(schema: &Value) -> Option<bool> {
    let places = places(schema);
    // The pointer of the nearest schema with an `$id`, at or above `pointer`.
    let resource = |mut pointer: &str| -> String {
        while !schema.pointer(pointer).is_some_and(|it| it["$id"].is_string())
            && let Some((above, _)) = pointer.rsplit_once('/')
        {
            pointer = above;
        }
        pointer.to_owned()
    };
    let resolves = |from: &str, reference: &str| {
        let fragment = reference.strip_prefix('#').map(percent_decode_str);
        let Some(Ok(to)) = fragment.map(|it| it.decode_utf8()) else { return false };
        let is_anchor = |it: &Value| it["$anchor"] == *to || it["$dynamicAnchor"] == *to;
        schema.pointer(&resource(from)).unwrap().pointer(&to).is_some()
            || places.iter().any(|(at, it)| is_anchor(it) && resource(at) == resource(from))
    };

    let named = schema["$id"].as_str().is_some_and(|id| id.ends_with("/a.json"));
    let mut sound = Some(named && schema["$schema"] == DRAFT);
    for (at, place) in &places {
        for reference in ["$ref", "$dynamicRef"].iter().filter_map(|keyword| place.get(keyword)) {
            match reference.as_str() {
                Some(reference) if !resolves(at, reference) => return Some(false),
                Some(_) => {}
                None => sound = sound.filter(|sound| !sound),
            }
        }
    }
    sound
}
