//! A generated input, written as a case.

use serde_json::{Value, json};

use super::CoreCall;
use crate::RequirementId;

/// A whole case file, on one line, that makes `call` and holds it to the rules for every answer.
pub fn as_case(call: &CoreCall, requirement: RequirementId, seed: u64) -> String {
    let case = json!({
        "id": format!("core/found/seed-{seed}"),
        "covers": [requirement],
        "why": "A generated input broke this rule.",
        "call": { "operation": call.operation, "input": call.input },
        "expect": { "any": true },
    });
    format!("case = [{}]", inline_toml(&case))
}

/// The toml crate would break a text with line ends over several lines, and leave controls raw.
fn inline_toml(value: &Value) -> String {
    let quoted = |text: &str| {
        let escaped = text.chars().map(|c| match c {
            '"' | '\\' => format!("\\{c}"),
            '\n' => "\\n".to_owned(),
            ' '..='~' => c.to_string(),
            _ => format!("\\U{:08x}", u32::from(c)),
        });
        format!("\"{}\"", String::from_iter(escaped))
    };
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(inline_toml)).join(", "))
        }
        Value::Object(members) => {
            let members = members.iter().map(|(key, it)| {
                let key = if key.starts_with('/') { quoted(key) } else { key.clone() };
                format!("{key} = {}", inline_toml(it))
            });
            format!("{{ {} }}", Vec::from_iter(members).join(", "))
        }
        other => other.to_string(),
    }
}
