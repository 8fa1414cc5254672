//! Asking a live Core for its schemas and its answers.

use std::{cell::Cell, collections::BTreeMap, num::NonZero, thread};

use anyhow::{Context, Result, anyhow, ensure};
use career_cases::{
    CaseId, Suite,
    core::{CoreCall, CoreCase, CoreCheck},
};
use career_matrix::{Operation, Release, Schema, Transport};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};

use super::{
    answer::{Answer, Ending},
    baseline::Baseline,
    digest::Digest,
    schema::Outline,
};
use crate::subject::core::{Core, Reply, RunMode, breached_requirement};

/// All that one Core may print, since it is kept for the comparison. A real one prints a few MB.
const MAX_TOTAL_BYTES: usize = 64 << 20;
const MAX_SCHEMAS: usize = 1_000;

/// `core` must be held to its own release.
pub(super) async fn baseline(core: &Core, suite: &Suite) -> Result<Baseline> {
    let Release { version, schemas, .. } = &*core.release;
    ensure!(schemas.len() <= MAX_SCHEMAS, "it lists more than {MAX_SCHEMAS} schemas");
    let observer = Observer { core, printed: Cell::new(0) };
    let schemas =
        gather(schemas, async |Schema { id, .. }| Ok((id.clone(), observer.outline(id).await?)));
    let answers = gather(requests(suite, &core.release)?, async |(request, (id, case))| {
        Ok((request, observer.answer(id, case).await.with_context(|| format!("in {id}"))?))
    });
    Ok(Baseline::new(version.clone(), schemas.await?, answers.await?))
}

/// Asks a few things at once, and stops at the first that fails.
async fn gather<T, K: Ord, V>(
    questions: impl IntoIterator<Item = T>,
    ask: impl AsyncFn(T) -> Result<(K, V)>,
) -> Result<BTreeMap<K, V>> {
    let jobs = thread::available_parallelism().map_or(1, NonZero::get) * 2;
    stream::iter(questions).map(|question| ask(question)).buffer_unordered(jobs).try_collect().await
}

/// Each different request that `release` can be sent, with the first case that makes it.
fn requests<'a>(
    suite: &'a Suite,
    release: &Release,
) -> Result<BTreeMap<Digest, (&'a CaseId, &'a CoreCase)>> {
    let mut requests = BTreeMap::new();
    for (id, case) in suite.core_cases().filter(|(_, case)| is_asked(case)) {
        let CoreCall { operation, format, close_stdout, .. } = &case.call;
        let Some(arguments) = case.call.arguments(release, "-") else { continue };
        let stdin = case.call.stdin(release).map_err(|cause| anyhow!("in {id}: {cause}"))?;
        // All that decides what Core answers, and how that is read.
        let request = json!([operation, arguments, Digest::of(stdin), format, close_stdout]);
        requests.entry(Digest::of_json(request)).or_insert((id, case));
    }
    Ok(requests)
}

/// The catalog and the schemas are compared by their meaning, so their answers would say it twice.
fn is_asked(case: &CoreCase) -> bool {
    use Operation::{CoreOperations, SchemaBundle, SchemaExport, SchemaList};
    let describes = matches!(
        case.call.operation,
        Some(CoreOperations | SchemaList | SchemaExport | SchemaBundle)
    );
    case.check == CoreCheck::Answer && !(describes && case.expect.error.is_none())
}

struct Observer<'a> {
    core: &'a Core,
    printed: Cell<usize>,
}

impl Observer<'_> {
    async fn outline(&self, id: &str) -> Result<Outline> {
        let fetch = async |operation| {
            let schema: Value = self.core.discover(operation, Some(id)).await?;
            self.spend(schema.to_string().len()).map(|()| schema)
        };
        Ok(Outline::new(
            fetch(Operation::SchemaExport).await?,
            fetch(Operation::SchemaBundle).await?,
        ))
    }

    async fn answer(&self, id: &CaseId, case: &CoreCase) -> Result<Answer> {
        let (call, release) = (&case.call, &self.core.release);
        let (reply, printed) = match self.core.scripted_for(case)?.run(call, RunMode::Plain).await {
            Ok(outcome) => {
                let reply = Reply::read(&outcome, call.format, release);
                // A crash is an answer of a kind. A hang or a flood could go on in every case.
                if let (process_boundary::Ending::Stopped(_), Err(failure)) =
                    (outcome.ending, &reply)
                {
                    return Err(failure.clone().into());
                }
                (reply, [outcome.stdout, outcome.stderr].concat())
            }
            Err(failure) => (Err(failure), Vec::new()),
        };
        self.spend(printed.len())?;

        let version = release.version.to_string();
        let printed = String::from_utf8_lossy(&printed).replace(&version, "");
        let descriptor = call.operation.as_ref().and_then(|it| release.descriptor(it));
        let takes_document = descriptor.is_some_and(|it| it.input_transport == Transport::Document);
        let mut parts = BTreeMap::new();
        let ending = match reply {
            Ok(Reply::Result(result)) => {
                parts = Answer::parts_of(result, &version);
                Ending::Result
            }
            Ok(Reply::Text { exit: 0, .. }) => {
                parts.extend(takes_document.then(|| Answer::figures_of(&printed)));
                Ending::Result
            }
            Ok(Reply::Text { exit, text }) => {
                let named = release.error_codes.iter().filter(|code| text.contains(*code));
                Ending::Error { exit, code: named.max_by_key(|code| code.len()).cloned(), at: None }
            }
            Ok(Reply::Error { exit, envelope }) => {
                let (code, at) = (envelope.code().into(), envelope.field_path().map(Into::into));
                Ending::Error { exit, code: Some(code), at }
            }
            Err(failure) if let Some(id) = breached_requirement(&failure) => {
                Ending::Breach(id.to_string())
            }
            Err(failure) => return Err(failure.into()),
        };
        let operation = call.operation.as_ref().map(ToString::to_string);
        Ok(Answer { case: id.to_string(), operation, ending, bytes: Digest::of(printed), parts })
    }

    fn spend(&self, bytes: usize) -> Result<()> {
        self.printed.update(|printed| printed + bytes);
        let fits = self.printed.get() <= MAX_TOTAL_BYTES;
        ensure!(fits, "its answers come to more than {MAX_TOTAL_BYTES} bytes");
        Ok(())
    }
}
