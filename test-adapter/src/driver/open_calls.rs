//! [`OpenCalls`] holds the calls that have no answer yet.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::bug::Bug;
use crate::cancel::Cancel;

#[derive(Default)]
pub(super) struct OpenCalls(Mutex<BTreeMap<u64, Cancel>>);

impl OpenCalls {
    pub(super) fn open(&self, id: u64) -> Cancel {
        self.0.lock().unwrap().entry(id).or_default().clone()
    }

    /// Forgets a call that has ended, and gives the id to answer.
    pub(super) fn close(&self, id: u64) -> u64 {
        let mut calls = self.0.lock().unwrap();
        if Bug::AnswersOldestCall.is_on() {
            return calls.pop_first().map_or(id, |(oldest, _)| oldest);
        }
        calls.remove(&id);
        id
    }

    pub(super) fn cancel(&self, id: u64) {
        let calls = self.0.lock().unwrap();
        let mut call = calls.get(&id);
        if Bug::CancelEndsNewestCall.is_on() {
            call = call.and(calls.values().last());
        }
        if let Some(call) = call {
            call.set();
        }
    }

    pub(super) fn cancel_all(&self) {
        self.0.lock().unwrap().values().for_each(Cancel::set);
    }
}
