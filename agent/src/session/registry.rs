use std::{collections::VecDeque, sync::Arc};

use career_adapter::Operation;
use serde_json::value::RawValue;

use crate::{Handle, Refusal};

const MAX_ENTRIES: usize = 16;
const MAX_BYTES: usize = 64 * 1024 * 1024;

/// The results that handles stand for, oldest first.
#[derive(Default)]
pub(super) struct Registry(VecDeque<Arc<Entry>>);

/// Boxes have no spare capacity, so the bytes that are counted are the bytes that are held.
pub(super) struct Entry {
    pub(super) handle: Handle,
    pub(super) operation: Operation,
    pub(super) json: Box<str>,
    /// What a variant review was given, so that later edits to the files cannot reach a variant.
    pub(super) review_input: Option<Box<RawValue>>,
}

impl Entry {
    fn bytes(&self) -> usize {
        self.json.len() + self.review_input.as_ref().map_or(0, |input| input.get().len())
    }
}

impl Registry {
    pub(super) fn get(&self, handle: &Handle) -> Option<Arc<Entry>> {
        self.0.iter().find(|entry| entry.handle == *handle).cloned()
    }

    pub(super) fn insert(&mut self, entry: Entry) -> Result<(), Refusal> {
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
        registry: &mut Registry,
        bytes: usize,
        review_input: Option<&str>,
    ) -> Result<Handle, Refusal> {
        let handle = Handle::random(Kind::Result);
        registry.insert(Entry {
            handle: handle.clone(),
            operation: Operation::ResumeVariantReview,
            json: " ".repeat(bytes).into(),
            review_input: review_input.map(|json| RawValue::from_string(json.into()).unwrap()),
        })?;
        Ok(handle)
    }

    #[test]
    fn the_seventeenth_entry_evicts_the_oldest_even_if_it_was_just_read() {
        let mut registry = Registry::default();
        let handles: Vec<_> = (0..16).map(|_| insert(&mut registry, 1, None).unwrap()).collect();
        assert!(registry.get(&handles[0]).is_some());
        insert(&mut registry, 1, None).unwrap();
        assert!(registry.get(&handles[0]).is_none());
        assert!(registry.get(&handles[1]).is_some());
    }

    #[test]
    fn the_budget_holds_to_the_byte_and_counts_review_inputs() {
        let mut registry = Registry::default();
        let first = insert(&mut registry, MAX_BYTES / 2, None).unwrap();
        let second = insert(&mut registry, MAX_BYTES / 2 - 2, Some("{}")).unwrap();
        assert_eq!(insert(&mut registry, MAX_BYTES + 1, None), Err(Refusal::ResultCapacity));
        assert!(registry.get(&first).is_some());
        insert(&mut registry, 1, None).unwrap();
        assert!(registry.get(&first).is_none());
        assert!(registry.get(&second).is_some());
    }
}
