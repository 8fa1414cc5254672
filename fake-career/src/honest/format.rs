use serde::Serialize;
use serde_json::Value;

/// What `--format` selects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Pretty,
    Compact,
    Text,
}

impl Format {
    pub(super) fn named(name: &str) -> Self {
        match name {
            "json-compact" => Self::Compact,
            "text" => Self::Text,
            _ => Self::Pretty,
        }
    }

    pub(super) fn render(self, document: &impl Serialize) -> Vec<u8> {
        let rendered = match self {
            Self::Pretty => serde_json::to_vec_pretty(document),
            Self::Compact => serde_json::to_vec(document),
            Self::Text => serde_json::to_value(document).map(|value| summary(&value).into_bytes()),
        };
        let mut bytes = rendered.expect("results have only string keys");
        bytes.push(b'\n');
        bytes
    }
}

/// A line for each member that is not an object.
fn summary(document: &Value) -> String {
    let members = document.as_object().into_iter().flatten();
    let lines = members.filter_map(|(name, value)| match value {
        Value::Object(_) => None,
        Value::Array(items) => Some(format!("{name}: {} listed", items.len())),
        scalar => Some(format!("{name}: {scalar}")),
    });
    lines.collect::<Vec<_>>().join("\n")
}
