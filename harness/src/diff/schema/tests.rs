use career_matrix::Release;
use fake_career::Edit;
use serde_json::{Value, json};

use super::{SchemaOutline, SchemaOutlines, compare};
use crate::diff::change::ChangeKind::{self, *};

const INPUT: &str = "career.job_input.v1";
const OUTPUT: &str = "career.job_match.v1";
/// No operation names it. Here the input and the output may refer to it.
const PART: &str = "career.resume_variant_proposal.v1";

fn schema() -> Value {
    json!({
        "$id": "https://example.org/a.json",
        "type": "object",
        "required": ["title", "tags"],
        "properties": {
            "title": { "type": ["string", "null"], "minLength": 1, "maxLength": 10 },
            "tags": { "items": { "enum": ["a", "b"] } },
            "a/b": { "const": { "title": "x" }, "description": "Some words." },
        },
        "$defs": { "spare": true },
    })
}

fn outlines(schemas: &[(&str, &Value)]) -> SchemaOutlines {
    let outline = |schema: &Value| SchemaOutline::new(schema.clone(), schema.clone());
    schemas.iter().map(|(id, schema)| ((*id).to_owned(), outline(schema))).collect()
}

fn stored(outlines: &SchemaOutlines) -> SchemaOutlines {
    serde_json::from_str(&json!(outlines).to_string()).unwrap()
}

fn edited(pointer: &str, value: Value) -> Value {
    let mut schema = schema();
    match value {
        Value::Null => Edit::remove(&mut schema, pointer).unwrap(),
        value => Edit::set(&mut schema, pointer, value).unwrap(),
    }
    schema
}

fn kinds(old: &SchemaOutlines, new: &SchemaOutlines) -> Vec<ChangeKind> {
    let mut kinds: Vec<_> =
        compare(&Release::default(), old, new).iter().map(|it| it.kind).collect();
    kinds.dedup();
    kinds
}

#[test]
fn a_change_is_judged_by_the_way_that_its_documents_travel() {
    for (pointer, value, as_input, as_output) in [
        ("/properties/title/maxLength", json!(11), Additive, Breaking),
        ("/properties/title/maxLength", json!(9), Breaking, Additive),
        ("/properties/title/maxLength", Value::Null, Additive, Breaking),
        ("/properties/title/minLength", json!(2), Breaking, Additive),
        ("/properties/tags/maxItems", json!(3), Breaking, Additive),
        ("/properties/tags/items", Value::Null, Additive, Breaking),
        ("/properties/tags/items/enum", Value::Null, Additive, Breaking),
        ("/properties/tags/items/enum/-", json!("c"), Additive, Additive),
        ("/properties/tags/items/enum/0", Value::Null, Breaking, Breaking),
        ("/properties/title/enum", json!(["x"]), Breaking, Additive),
        ("/properties/more", json!({}), Additive, Additive),
        ("/properties/a~1b", Value::Null, Breaking, Breaking),
        ("/required/-", json!("a/b"), Breaking, Additive),
        ("/required/0", Value::Null, Additive, Breaking),
        ("/required/-", json!("undescribed"), Breaking, Breaking),
        ("/properties/title/type", json!("integer"), Breaking, Breaking),
        ("/properties/a~1b/const/title", json!("y"), Breaking, Breaking),
        ("/$defs/spare", json!(false), Breaking, Breaking),
        ("/$defs/more", json!({}), Additive, Additive),
        ("/$id", json!("https://example.org/b.json"), Breaking, Breaking),
        ("/$id", json!("https://example.com/a.json"), Cosmetic, Cosmetic),
        ("/properties/a~1b/description", json!("Other words."), Cosmetic, Cosmetic),
        ("/properties/title/type", json!(["null", "string"]), Cosmetic, Cosmetic),
        ("/properties/tags/items/enum", json!(["b", "a"]), Cosmetic, Cosmetic),
        ("/required", json!(["tags", "title"]), Cosmetic, Cosmetic),
    ] {
        for (id, kind) in [(INPUT, as_input), (OUTPUT, as_output)] {
            let old = outlines(&[(id, &schema())]);
            let new = outlines(&[(id, &edited(pointer, value.clone()))]);
            assert_eq!(kinds(&old, &new), [kind], "live {id} {pointer} {value}");
            assert_eq!(kinds(&stored(&old), &new), [kind], "stored {id} {pointer} {value}");
        }
    }
}

#[test]
fn a_schema_travels_with_those_that_refer_to_it() {
    let file_name = &Release::default().schema(PART).unwrap().file_name.clone();
    let user = json!({ "oneOf": [{ "$ref": format!("{file_name}#/$defs/spare") }] });
    let wider = edited("/properties/title/maxLength", json!(11));
    for (users, kind) in [(&[INPUT][..], Additive), (&[INPUT, OUTPUT], Breaking)] {
        let with = |part| {
            let users = users.iter().map(|id| (*id, &user));
            outlines(&users.chain([(PART, part)]).collect::<Vec<_>>())
        };
        assert_eq!(kinds(&stored(&with(&schema())), &with(&wider)), [kind], "{users:?}");
    }
}

#[test]
fn a_stored_outline_still_points_to_the_place_and_holds_no_text() {
    let old = stored(&outlines(&[(INPUT, &schema())]));
    let new = outlines(&[(INPUT, &edited("/properties/a~1b/maxLength", json!(3)))]);
    let changes = compare(&Release::default(), &old, &new);
    assert_eq!(changes[0].path, "/properties/a~1b/maxLength");

    let text = json!(new).to_string();
    assert!(["words", "example", "string"].iter().all(|word| !text.contains(word)), "{text}");
}
