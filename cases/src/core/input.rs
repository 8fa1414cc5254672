//! A [`CoreInput`] is the document that a call sends.

use std::collections::BTreeMap;

use career_matrix::Operation;
use fake_career::{Bytes, Edit, Variables};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{JsonData, data::check_size, with_canary};

/// What Core reads: a document, changed by each of these members in turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CoreInput {
    /// The document, if not the operation's sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<JsonData>,
    /// The JSON pointer that `set`, `remove` and the expected `field_path` start from.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub within: String,
    /// Members to add or replace, by JSON pointer.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub set: BTreeMap<String, JsonData>,
    /// Members to remove, by JSON pointer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remove: Vec<String>,
    /// Bytes to send in its place, in which `${document}` stands for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<Bytes>,
    /// Changes to those bytes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edit: Vec<Edit>,
    /// The length to reach with trailing spaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pad: Option<Padding>,
}

/// A length in terms of the operation's `maximum_input_bytes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Padding {
    /// Exactly the limit.
    AtLimit,
    /// One byte more than the limit.
    OverLimit,
}

impl CoreInput {
    /// The bytes for `operation`, which takes at most `limit`; or what is wrong with this input.
    pub fn render(&self, operation: &Operation, limit: usize) -> Result<Vec<u8>, String> {
        let mut document = self
            .document
            .as_ref()
            .map_or_else(|| JsonData::sample(operation.id()), JsonData::value)?;
        let set = self.set.iter().map(|(pointer, data)| (pointer, Some(data)));
        for (pointer, data) in set.chain(self.remove.iter().map(|pointer| (pointer, None))) {
            let pointer = with_canary(&format!("{}{pointer}", self.within));
            let edited = match data {
                Some(data) => Edit::set(&mut document, &pointer, data.value()?),
                None => Edit::remove(&mut document, &pointer),
            };
            edited.ok_or_else(|| format!("the document has no place {pointer:?}"))?;
        }
        // Whether objects keep their order depends on how serde_json was built.
        document.sort_all_objects();
        let mut variables = Variables::default();
        variables.set("canary", crate::CANARY);
        variables.set("document", document.to_string());
        let mut bytes = self.bytes.as_ref().unwrap_or(&"${document}".into()).render(&variables);
        self.edit.iter().try_for_each(|edit| edit.apply(&mut bytes, &variables))?;

        let length =
            self.pad.map_or(0, |pad| limit.saturating_add(usize::from(pad == Padding::OverLimit)));
        check_size(1, length)?;
        bytes.extend_from_slice(&b" ".repeat(length.saturating_sub(bytes.len())));
        Ok(bytes)
    }

    /// `path` as Core writes it from the document's root.
    pub fn field_path(&self, path: &str) -> String {
        self.within.split('/').skip(1).chain([path]).collect::<Vec<_>>().join(".")
    }
}
