use std::{collections::VecDeque, path::PathBuf, sync::Arc};

use career_adapter::Operation;
use serde_json::value::RawValue;

use crate::{Handle, Original, Refusal, variant::Variant};

const MAX_ENTRIES: usize = 16;
const MAX_BYTES: usize = 64 * 1024 * 1024;

/// The results that handles stand for, oldest first.
#[derive(Default)]
pub(super) struct ResultStore(VecDeque<Arc<StoredResult>>);

/// One result of Core's. Its boxes have no spare capacity, so they hold no more than is counted.
pub(crate) struct StoredResult {
    pub(crate) handle: Handle,
    pub(super) operation: Operation,
    pub(crate) json: Box<str>,
    /// What the command replied with.
    pub(crate) summary: Box<RawValue>,
    pub(super) attachment: Attachment,
}

/// What a later command needs beside Core's result.
pub(super) enum Attachment {
    None,
    Reviewed(ReviewedResume),
    Variant(Arc<Variant>),
}

/// What a variant review was given, so that later edits to the files cannot reach a variant.
pub(super) struct ReviewedResume {
    pub(super) input: Box<RawValue>,
    pub(super) path: PathBuf,
    pub(super) original: Original,
    /// The company or the vacancy that the changes are for.
    pub(super) job: String,
}

impl StoredResult {
    pub(crate) fn variant(&self) -> Option<&Arc<Variant>> {
        if let Attachment::Variant(variant) = &self.attachment { Some(variant) } else { None }
    }

    fn bytes(&self) -> usize {
        let attached = match &self.attachment {
            Attachment::None => 0,
            Attachment::Reviewed(reviewed) => {
                reviewed.input.get().len() + reviewed.original.bytes()
            }
            Attachment::Variant(variant) => variant.text.len(),
        };
        self.json.len() + attached
    }
}

impl ResultStore {
    pub(super) fn get(&self, handle: &Handle) -> Option<Arc<StoredResult>> {
        self.0.iter().find(|entry| entry.handle == *handle).cloned()
    }

    /// The results of `operation`, newest first.
    #[cfg(feature = "cli")]
    pub(super) fn of(&self, operation: &Operation) -> Vec<Arc<StoredResult>> {
        self.0.iter().rev().filter(|entry| entry.operation == *operation).cloned().collect()
    }

    pub(super) fn insert(&mut self, entry: StoredResult) -> Result<(), Refusal> {
        // Only a release file that raises Core's limit can lead here.
        if entry.bytes() > MAX_BYTES {
            return Err(Refusal::ResultCapacity);
        }
        self.0.push_back(entry.into());
        while self.0.len() > MAX_ENTRIES || self.bytes() > MAX_BYTES {
            self.0.pop_front();
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|entry| entry.bytes()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handle::Kind;

    fn insert(
        store: &mut ResultStore,
        bytes: usize,
        review_input: Option<&str>,
    ) -> Result<Handle, Refusal> {
        let handle = Handle::random(Kind::Result);
        store.insert(StoredResult {
            handle: handle.clone(),
            operation: Operation::ResumeVariantReview,
            json: " ".repeat(bytes).into(),
            summary: RawValue::NULL.to_owned(),
            attachment: review_input.map_or(Attachment::None, |json| {
                Attachment::Reviewed(ReviewedResume {
                    input: RawValue::from_string(json.into()).unwrap(),
                    path: PathBuf::new(),
                    original: crate::Document::vacancy("x").unwrap().original(),
                    job: String::new(),
                })
            }),
        })?;
        Ok(handle)
    }

    #[test]
    fn the_seventeenth_entry_evicts_the_oldest_even_if_it_was_just_read() {
        let mut store = ResultStore::default();
        let handles: Vec<_> = (0..16).map(|_| insert(&mut store, 1, None).unwrap()).collect();
        assert!(store.get(&handles[0]).is_some());
        insert(&mut store, 1, None).unwrap();
        assert!(store.get(&handles[0]).is_none());
        assert!(store.get(&handles[1]).is_some());
    }

    #[test]
    fn the_budget_holds_to_the_byte_and_counts_review_inputs() {
        let mut store = ResultStore::default();
        let first = insert(&mut store, MAX_BYTES / 2, None).unwrap();
        let second = insert(&mut store, MAX_BYTES / 2 - 2, Some("{}")).unwrap();
        assert_eq!(insert(&mut store, MAX_BYTES + 1, None), Err(Refusal::ResultCapacity));
        assert!(store.get(&first).is_some());
        insert(&mut store, 1, None).unwrap();
        assert!(store.get(&first).is_none());
        assert!(store.get(&second).is_some());
    }
}
