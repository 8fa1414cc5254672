//! Which of a result's texts are only wording.

use serde_json::Value;

use crate::diff::digest::Digest;

/// The members in which Core explains itself. Stored digests depend on this list, so changing it
/// takes a new format of baseline.
const WORDING: [&str; 7] =
    ["action", "explanation", "improvement_action", "message", "reason", "summary", "title"];

/// The sentence with which a recommendation says that it predicts no outcome.
pub(super) const RECOMMENDATION_REASON: &str = "/recommendation/reason";

/// Whether `text`, at a name or a pointer, is one of Core's sentences. A lone word is a label.
pub(super) fn is_sentence(at: &str, text: &str) -> bool {
    at.rsplit('/').next().is_some_and(|name| WORDING.contains(&name)) && text.contains(' ')
}

/// Whether the text at `path` tells users what not to rely on. Its wording is then part of the result.
pub(super) fn is_disclaimer(path: &str) -> bool {
    path == RECOMMENDATION_REASON || path.split('/').any(|step| step == "warnings")
}

pub(super) fn numbers_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|figure| !figure.is_empty())
}

/// The digest of a sentence, which is the same whatever figures are filled in.
pub(super) fn sentence_digest(text: &str) -> Digest {
    Digest::of(text.replace(|c: char| c.is_ascii_digit(), ""))
}

/// Lets `change` see `value` under its `name`, and then each member of each object within it.
pub(super) fn visit(name: &str, value: &mut Value, change: &mut dyn FnMut(&str, &mut Value)) {
    change(name, value);
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit("", item, change)),
        Value::Object(members) => members.iter_mut().for_each(|(name, it)| visit(name, it, change)),
        _ => {}
    }
}
