//! The case that holds the corpus's requests for one operation to the rules for every call.

use std::{num::NonZero, thread};

use career_cases::{
    core::{CoreCall, ExpectedAnswer},
    corpus::Corpus,
};
use futures_util::{StreamExt, TryStreamExt, stream};

use super::rules::Rules;
use crate::{model::Outcome, subject::core::name_subject_in_failure};

/// One request in this many is repeated in another locale. Repeating all would double the time.
const REPEAT_EVERY: usize = 8;

pub(super) async fn judge(rules: Rules<'_>, call: &CoreCall) -> Outcome {
    let requests = Corpus::built_in().requests(call.operation.as_ref()).enumerate();
    let calls = stream::iter(requests).map(async |(index, request)| {
        let rules = Rules { repeats: index % REPEAT_EVERY == 0, ..rules };
        let checked = rules.call(&request.call(), &ExpectedAnswer::default()).await;
        checked.map(drop).map_err(name_subject_in_failure(format!("in {}", request.name)))
    });
    // They are taken in order, so that every run names the same request.
    calls.buffered(thread::available_parallelism().map_or(1, NonZero::get)).try_collect().await
}
