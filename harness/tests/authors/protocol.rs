use career_conformance::protocol;
use serde_json::{Value, json};

use crate::{
    common::{Folder, assert_valid},
    driver, stage,
};

#[test_support::test]
async fn real_messages_are_valid_under_the_schema() {
    let schema = jsonschema::validator_for(protocol::schema().as_value()).unwrap();
    let cases = [
        "request/argv/analyze",
        "request/schema-id/accepted/shortest",
        "resolver/concurrent/first-is-cancelled",
        "resolver/cache/path-changes",
    ];
    for (index, case) in cases.into_iter().enumerate() {
        let folder = Folder::new();
        folder.harness(&["stage", case, "world"]).expect(0, case);
        // Only a case without steps can be played by piping its messages.
        let answers = if index < 2 { stage::play(&folder) } else { String::new() };
        for line in folder.read("world/messages.jsonl").lines().chain(answers.lines()) {
            assert_valid(&schema, line, &serde_json::from_str(line).unwrap());
        }
    }
    assert!(!schema.is_valid(&json!({ "type": "result", "id": 1, "json": {} })));
}

#[test_support::test]
async fn a_mistake_names_its_line_and_member() {
    let with = |message: &Value, pointer: &str, value: Value| {
        let mut message = message.clone();
        *message.pointer_mut(pointer).unwrap() = value;
        message.to_string()
    };
    let (hello, result, error) = (driver::hello(&[]), driver::result(), driver::error("timeout"));
    let wrong_hellos = [
        ("Starting up".to_owned(), "it is not a JSON object"),
        (with(&hello, "/protocol", json!(2)), "member `protocol`: it is 2"),
        (with(&hello, "/version", json!(1)), "member `version`: invalid type"),
        (with(&hello, "/features", json!(["cancel", 7])), "member `features[1]`"),
        (json!({ "type": "hello", "protocol": 1 }).to_string(), "missing field `name`"),
        (with(&result, "/id", json!(1)), "member `type`: `hello` must come first"),
    ];
    let wrong_answers = [
        (with(&result, "/type", json!("ok")), "member `type`: unknown variant `ok`"),
        (with(&result, "/json", json!({})), "member `json`: invalid type: map"),
        (with(&result, "/id", json!("1")), "member `id`: invalid type: string"),
        (with(&result, "/id", json!(7)), "member `id`: no call with the id 7 is open"),
        (with(&error, "/error/code", json!("oops")), "member `error.code`: unknown variant"),
        (with(&error, "/error/schema_version", json!("v1")), "member `error.schema_version`"),
        (format!("{result} {result}"), "something follows the JSON object"),
        (hello.to_string(), "member `type`: `hello` comes only once"),
    ];
    let run = |hello: &str, answer: &str| {
        let driver = driver::saying(hello, answer);
        Folder::new().harness(&["run", "request/argv/analyze", "--adapter", &driver])
    };
    for (line, cause) in wrong_hellos {
        run(&line, "{}").expect(2, &format!("line 1 of the driver's output is wrong: {cause}"));
    }
    for (line, cause) in wrong_answers {
        // A blank line is passed over, but still counted.
        run(&format!("{hello}\n"), &line)
            .expect(1, &format!("line 3 of the driver's output is wrong: {cause}"));
    }
}
