use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Bytes, Variables, limit};

/// One change to a document. An edit that finds nothing to change is an error, so that a case
/// cannot pass on a fault that never happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    /// Adds bytes at the start.
    Prepend(Bytes),
    /// Adds bytes at the end.
    Append(Bytes),
    /// Drops this many bytes from the end.
    Cut(usize),
    /// Replaces the first occurrence of some text.
    Replace(String, Bytes),
    /// Adds spaces after the opening brace, to reach this many bytes.
    PadTo(#[serde(deserialize_with = "limit::byte_count")] usize),
    /// Sets what a JSON pointer names to some JSON text. A last step of `-` appends to an array.
    Set(String, Bytes),
    /// Copies what the first pointer names to the second.
    Copy(String, String),
    /// Removes what a pointer names.
    Remove(String),
    /// Reverses the array that a pointer names.
    Reverse(String),
    /// Rewrites the JSON on many lines.
    Pretty,
}

impl Edit {
    /// Applies the edit, or says why it does not apply.
    pub fn apply(&self, bytes: &mut Vec<u8>, variables: &Variables) -> Result<(), String> {
        self.try_apply(bytes, variables).ok_or_else(|| format!("the edit {self:?} does not apply"))
    }

    /// What [`Edit::Set`] does, to a parsed document. None if there is no such place.
    pub fn set(document: &mut Value, pointer: &str, value: Value) -> Option<()> {
        match parent(document, pointer)? {
            (Value::Object(members), key) => drop(members.insert(key, value)),
            (Value::Array(items), key) if key == "-" => items.push(value),
            (Value::Array(items), key) => *items.get_mut(key.parse::<usize>().ok()?)? = value,
            _ => return None,
        }
        Some(())
    }

    /// What [`Edit::Remove`] does, to a parsed document. None if there is no such place.
    pub fn remove(document: &mut Value, pointer: &str) -> Option<()> {
        match parent(document, pointer)? {
            (Value::Object(members), key) => members.remove(&key).map(drop),
            (Value::Array(items), key) => {
                let index = key.parse().ok().filter(|index| *index < items.len())?;
                items.remove(index);
                Some(())
            }
            _ => None,
        }
    }

    fn try_apply(&self, bytes: &mut Vec<u8>, variables: &Variables) -> Option<()> {
        match self {
            Self::Prepend(more) => drop(bytes.splice(..0, more.render(variables))),
            Self::Append(more) => bytes.extend(more.render(variables)),
            Self::Cut(count) => bytes.truncate(bytes.len().checked_sub(*count)?),
            Self::Replace(old, new) => {
                let old = variables.expand(old);
                let start = str::from_utf8(bytes).ok()?.find(&old)?;
                bytes.splice(start..start + old.len(), new.render(variables));
            }
            Self::PadTo(length) => {
                let at = bytes.iter().position(|byte| *byte == b'{')? + 1;
                let spaces = vec![b' '; length.checked_sub(bytes.len())?];
                bytes.splice(at..at, spaces);
            }
            Self::Set(pointer, json) => {
                let value = serde_json::from_slice(&json.render(variables)).ok()?;
                as_json(bytes, |document| Self::set(document, pointer, value))?;
            }
            Self::Copy(from, to) => as_json(bytes, |document| {
                let value = document.pointer(from)?.clone();
                Self::set(document, to, value)
            })?,
            Self::Remove(pointer) => as_json(bytes, |document| Self::remove(document, pointer))?,
            Self::Reverse(pointer) => as_json(bytes, |document| {
                document.pointer_mut(pointer)?.as_array_mut().map(|items| items.reverse())
            })?,
            Self::Pretty => {
                *bytes = format!("{:#}\n", serde_json::from_slice::<Value>(bytes).ok()?).into();
            }
        }
        Some(())
    }
}

fn as_json(bytes: &mut Vec<u8>, change: impl FnOnce(&mut Value) -> Option<()>) -> Option<()> {
    let mut document = serde_json::from_slice(bytes).ok()?;
    change(&mut document)?;
    *bytes = format!("{document}\n").into();
    Some(())
}

fn parent<'a>(document: &'a mut Value, pointer: &str) -> Option<(&'a mut Value, String)> {
    let (parent, key) = pointer.rsplit_once('/')?;
    Some((document.pointer_mut(parent)?, key.replace("~1", "/").replace("~0", "~")))
}
