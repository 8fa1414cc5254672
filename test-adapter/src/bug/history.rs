//! Faulty code that carries something from one call to another.
//!
//! Only one bug is on in a process, so bugs can share these statics.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use crate::error::{Code, Result};

static REMEMBERED: Mutex<BTreeMap<String, Box<dyn Any + Send>>> = Mutex::new(BTreeMap::new());

/// Keeps `value` under `key`, in place of any earlier one.
pub(crate) fn remember<T: Any + Send>(key: &str, value: T) {
    REMEMBERED.lock().unwrap().insert(key.to_owned(), Box::new(value));
}

/// The value that was last kept under `key`.
pub(crate) fn recall<T: Any + Clone>(key: &str) -> Option<T> {
    REMEMBERED.lock().unwrap().get(key)?.downcast_ref().cloned()
}

/// Like [`recall`], but forgets the value.
pub(crate) fn take<T: Any>(key: &str) -> Option<T> {
    REMEMBERED.lock().unwrap().remove(key)?.downcast().ok().map(|value| *value)
}

/// The first value that was ever given for `key`.
pub(crate) fn first<T: Any + Send + Clone>(key: &str, value: T) -> T {
    recall(key).unwrap_or_else(|| {
        remember(key, value.clone());
        value
    })
}

/// One cell for all who ask for `key` while any of them still holds it.
pub(crate) fn shared_cell<T: Any + Send + Sync>(key: &str) -> Arc<OnceLock<T>> {
    recall(key).as_ref().and_then(Weak::upgrade).unwrap_or_else(|| {
        let cell = Arc::new(OnceLock::new());
        remember(key, Arc::downgrade(&cell));
        cell
    })
}

static LEAKED_SLOTS: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn leak_slot() {
    LEAKED_SLOTS.fetch_add(1, Ordering::Relaxed);
}

pub(crate) fn no_slot_is_free() -> bool {
    LEAKED_SLOTS.load(Ordering::Relaxed) >= 16
}

/// Keeps a result, and gives it again when Core exits with an error.
pub(crate) fn last_result_for_failure(answer: Result<String>) -> Result<String> {
    match answer {
        Ok(result) => {
            remember("result", result.clone());
            Ok(result)
        }
        Err(error) if matches!(error.code, Code::CareerCliError | Code::CliFailure) => {
            recall("result").ok_or(error)
        }
        Err(error) => Err(error),
    }
}
