//! A [`LiveAnswer`] is what a running Core said to one request.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use career_matrix::Transport;
use serde_json::Value;

use super::{
    Conclusion, Ending, StoredAnswer,
    wording::{RECOMMENDATION_REASON, is_sentence, numbers_in, sentence_digest, visit},
};
use crate::{
    check::core::{ValueCoverage, sample_launcher},
    diff::{digest::Digest, request::DiffRequest, walk::pointer},
    model::{NotPassed, Outcome},
    subject::core::{Core, Reply, RunMode, breached_requirement},
};

pub(in crate::diff) struct LiveAnswer {
    pub ending: Ending,
    /// The digest of every byte that Core printed but its version.
    pub bytes: Digest,
    /// The top-level members of a result, by JSON pointer. A result in text has one part, which is
    /// its figures, under the empty pointer.
    pub parts: BTreeMap<String, Value>,
    /// The digest of each sentence in a result.
    pub sentences: Vec<Digest>,
    pub conclusion: Option<Conclusion>,
}

impl LiveAnswer {
    /// Sends `request`. A crash is an answer of a kind, but a hang or a flood is an error, since it
    /// could go on in every request.
    pub(in crate::diff) async fn ask(
        core: &Core,
        request: &DiffRequest<'_>,
        coverage: Option<&ValueCoverage>,
    ) -> Result<Self> {
        Self::read(core, request, coverage).await.with_context(|| format!("in {}", request.name))
    }

    async fn read(
        core: &Core,
        request: &DiffRequest<'_>,
        coverage: Option<&ValueCoverage>,
    ) -> Outcome<Self> {
        let (call, release) = (&request.call, &core.release);
        let core = request.case.map_or_else(|| Ok(core.clone()), |case| core.scripted_for(case))?;
        let (reply, printed) = match core.run(call, RunMode::Plain).await {
            Ok(output) => {
                let mut reply = Reply::read(&output, call.format, release);
                if let (process_boundary::Ending::Stopped(_), Err(failure)) =
                    (output.ending, &reply)
                {
                    return Err(failure.clone());
                }
                if reply.is_ok() && core.bypassed_launcher.is_some() {
                    let stdin = call.stdin(release).map_err(NotPassed::Error)?;
                    reply = sample_launcher(&core, call, &stdin, &output).await.and(reply);
                }
                (reply, [output.stdout, output.stderr].concat())
            }
            Err(failure) => (Err(failure), Vec::new()),
        };

        let version = release.version.to_string();
        let printed = String::from_utf8_lossy(&printed).replace(&version, "");
        let mut answer = Self {
            ending: Ending::Result,
            bytes: Digest::of(&printed),
            parts: BTreeMap::new(),
            sentences: Vec::new(),
            conclusion: None,
        };
        let descriptor = call.operation.as_ref().and_then(|it| release.descriptor(it));
        match reply {
            Ok(Reply::Result(result)) => {
                if let Some((coverage, descriptor)) = coverage.zip(descriptor) {
                    coverage.record(&descriptor.operation_id, &result);
                }
                answer.take_apart(result, &version);
            }
            Ok(Reply::Text { exit: 0, .. }) => {
                if descriptor.is_some_and(|it| it.input_transport == Transport::Document) {
                    answer.parts.insert(String::new(), numbers_in(&printed).collect());
                }
            }
            Ok(Reply::Text { exit, text }) => {
                let named = release.error_codes.iter().filter(|code| text.contains(*code));
                let code = named.max_by_key(|code| code.len()).cloned();
                answer.ending = Ending::Error { exit, code, at: None };
            }
            Ok(Reply::Error { exit, envelope }) => {
                let (code, at) = (envelope.code().into(), envelope.field_path().map(Into::into));
                answer.ending = Ending::Error { exit, code: Some(code), at };
            }
            Err(failure) => {
                let requirement = breached_requirement(&failure).ok_or(failure)?;
                answer.ending = Ending::Breach(requirement.to_string());
            }
        }
        Ok(answer)
    }

    fn take_apart(&mut self, mut result: Value, version: &str) {
        let score = ["overall_score", "score"].into_iter().find_map(|name| result[name].as_i64());
        self.conclusion = score.and_then(|it| it.try_into().ok()).map(|score| Conclusion {
            score,
            recommendation: result["recommendation"]["label"].as_str().map(str::to_owned),
        });
        visit("", &mut result, &mut |name, member| match member.as_str() {
            Some(text) if name == "core_version" && text == version => {
                *member = "its own version".into();
            }
            Some(text) if is_sentence(name, text) => self.sentences.push(sentence_digest(text)),
            _ => {}
        });
        // Whether objects keep their order depends on how serde_json was built.
        self.sentences.sort_unstable();

        let Value::Object(members) = result else { return };
        for (name, value) in members {
            let at = pointer("", &name);
            // A new capability is then an addition, and not a changed list.
            let entries = (name == "capabilities").then(|| by_id(&at, &value, "id")).flatten();
            self.parts.extend(entries.unwrap_or_else(|| [(at, value)].into()));
        }
    }

    pub(in crate::diff) fn to_stored(&self, request: &DiffRequest<'_>) -> StoredAnswer {
        let without_sentences = |(at, part): (&String, &Value)| {
            let mut part = part.clone();
            visit(at, &mut part, &mut |name, member| {
                if member.as_str().is_some_and(|text| is_sentence(name, text)) {
                    *member = " ".into();
                }
            });
            (at.clone(), Digest::of_json(part))
        };
        let warnings = self.parts.get("/warnings").and_then(|it| by_id("/warnings", it, "code"));
        let messages =
            warnings.into_iter().flatten().map(|(at, mut it)| (at, it["message"].take()));
        let reason = self.parts.get("/recommendation").and_then(|it| it.get("reason"));
        let reason = reason.map(|text| (RECOMMENDATION_REASON.to_owned(), text.clone()));
        StoredAnswer {
            case: request.name.clone(),
            operation: request.call.operation.as_ref().map(ToString::to_string),
            ending: self.ending.clone(),
            bytes: self.bytes,
            parts: self.parts.iter().map(without_sentences).collect(),
            disclaimers: messages.chain(reason).map(|(at, it)| (at, Digest::of_json(it))).collect(),
            wording: (!self.sentences.is_empty()).then(|| Digest::of_all(&self.sentences)),
            conclusion: self.conclusion.clone(),
            varies: false,
        }
    }
}

/// The objects in a list by their paths, if each has a text of its own in the member `id`.
fn by_id(at: &str, list: &Value, id: &str) -> Option<BTreeMap<String, Value>> {
    let list = list.as_array()?;
    let entries = list.iter().map(|it| Some((pointer(at, it.get(id)?.as_str()?), it.clone())));
    entries.collect::<Option<BTreeMap<_, _>>>().filter(|entries| entries.len() == list.len())
}
