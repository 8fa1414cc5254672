//! A [`DiffRequest`] is one call that both Cores are sent.

use std::{collections::BTreeSet, num::NonZero, thread};

use anyhow::{Result, anyhow};
use career_cases::{
    Suite,
    core::{CoreCall, CoreCase, CoreCheck},
    corpus::{Corpus, Request},
};
use career_matrix::{Operation, Release};
use serde_json::json;

use super::digest::Digest;
use crate::subject::core::Core;

pub(super) struct DiffRequest<'a> {
    /// The id of its case, or its name in a corpus.
    pub name: String,
    pub call: CoreCall,
    /// The case that makes it, which may script the fake's answer.
    pub case: Option<&'a CoreCase>,
    /// Whether it is made of the user's own documents.
    pub is_own: bool,
}

/// How many calls are under way at once. One is being started while another runs.
pub(super) fn concurrency() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get) * 2
}

impl<'a> DiffRequest<'a> {
    /// The requests of the Core cases and of the built-in corpus that any of `cores` takes. Of several
    /// that are the same, only the first is kept. The fake reads no document, so it gets no corpus.
    pub(super) async fn built_in(suite: &'a Suite, cores: &[&Core]) -> Result<Vec<Self>> {
        let cases = suite.core_cases().filter(|(_, case)| is_compared(case)).map(|(id, case)| {
            Self { name: id.to_string(), call: case.call.clone(), case: Some(case), is_own: false }
        });
        let mut offered = BTreeSet::new();
        for core in cores {
            if core.can_judge().await {
                offered.extend(core.release.operations.iter().map(|it| &it.operation_id));
            }
        }
        let corpus = offered.into_iter().flat_map(|it| Corpus::built_in().requests(Some(it)));

        let (mut requests, mut known) = (Vec::new(), BTreeSet::new());
        for request in cases.chain(corpus.map(|it| Self::of_corpus(it, false))) {
            let keys =
                cores.iter().map(|it| request.key(&it.release)).collect::<Result<Vec<_>>>()?;
            if keys.iter().any(Option::is_some) && known.insert(keys) {
                requests.push(request);
            }
        }
        Ok(requests)
    }

    pub(super) fn of_corpus(request: Request, is_own: bool) -> Self {
        Self { call: request.call(), name: request.name, case: None, is_own }
    }

    /// The digest of all that decides what `release` answers, and how that is read. There is none if
    /// the release lacks the operation.
    pub(super) fn key(&self, release: &Release) -> Result<Option<Digest>> {
        let CoreCall { operation, format, close_stdout, .. } = &self.call;
        let Some(arguments) = self.call.arguments(release, "-") else { return Ok(None) };
        let stdin =
            self.call.stdin(release).map_err(|cause| anyhow!("in {}: {cause}", self.name))?;
        let request = json!([operation, arguments, Digest::of(stdin), format, close_stdout]);
        Ok(Some(Digest::of_json(request)))
    }
}

/// The catalog and the schemas are compared by their meaning, so their answers would say it twice.
fn is_compared(case: &CoreCase) -> bool {
    use Operation::{CoreOperations, SchemaBundle, SchemaExport, SchemaList};
    let describes = matches!(
        case.call.operation,
        Some(CoreOperations | SchemaList | SchemaExport | SchemaBundle)
    );
    case.check == CoreCheck::Answer && !(describes && case.expect.error.is_none())
}
