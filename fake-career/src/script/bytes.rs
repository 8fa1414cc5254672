use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Bytes, described so that a huge or invalid run of them fits on one line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected text, a list of parts, { hex }, { repeat, times } or { head, fill, tail, bytes }, with no count of more than 2^28"
)]
pub enum Bytes {
    /// UTF-8 text, in which `${name}` stands for a variable.
    Text(String),
    /// Each part in turn.
    Parts(Vec<Bytes>),
    /// Any bytes.
    Hex {
        /// Two digits a byte.
        #[serde(with = "hex")]
        #[schemars(with = "String")]
        hex: Vec<u8>,
    },
    /// Text many times over.
    Repeat {
        /// The text.
        repeat: String,
        /// How often.
        #[serde(deserialize_with = "count")]
        times: usize,
    },
    /// An exact number of bytes.
    Filled {
        /// What comes first.
        #[serde(default)]
        head: Box<Bytes>,
        /// What is repeated in between. Spaces make up any remainder.
        fill: String,
        /// What comes last.
        #[serde(default)]
        tail: Box<Bytes>,
        /// The length of the whole.
        #[serde(deserialize_with = "count")]
        bytes: usize,
    },
}

/// A slip of the finger should be an error at its line, and not exhaust memory.
fn count<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    let count = usize::deserialize(deserializer)?;
    if count <= 1 << 28 { Ok(count) } else { Err(serde::de::Error::custom("too many")) }
}

impl Bytes {
    /// The bytes themselves.
    pub fn render(&self, variables: &Variables) -> Vec<u8> {
        match self {
            Self::Text(text) => variables.expand(text).into(),
            Self::Parts(parts) => {
                parts.iter().map(|part| part.render(variables)).collect::<Vec<_>>().concat()
            }
            Self::Hex { hex } => hex.clone(),
            Self::Repeat { repeat, times } => variables.expand(repeat).repeat(*times).into(),
            Self::Filled { head, fill, tail, bytes } => {
                let (head, tail) = (head.render(variables), tail.render(variables));
                let fill = variables.expand(fill);
                let room = bytes.saturating_sub(head.len() + tail.len());
                // It may be huge, so the rest is built around it.
                let mut filled = fill.as_bytes().repeat(room.checked_div(fill.len()).unwrap_or(0));
                filled.resize(room, b' ');
                filled.splice(..0, head);
                filled.extend(tail);
                filled
            }
        }
    }

    /// The bytes as text, for a path or a variable's value.
    pub fn render_text(&self, variables: &Variables) -> String {
        String::from_utf8_lossy(&self.render(variables)).into_owned()
    }
}

impl Default for Bytes {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl From<&str> for Bytes {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// What each `${name}` stands for. Any other `${…}` stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    /// Defines `${name}`.
    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.0.insert(name.to_owned(), value.into());
    }

    /// The value of `${name}`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// `text` with its variables filled in. Their values are not expanded in turn.
    pub fn expand(&self, text: &str) -> String {
        let mut pieces = text.split("${");
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let known =
                piece.split_once('}').and_then(|(name, rest)| Some((self.get(name)?, rest)));
            let (value, rest) = known.unwrap_or(("${", piece));
            expanded.extend([value, rest]);
        }
        expanded
    }
}
