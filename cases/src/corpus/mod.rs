//! A [`Corpus`] of synthetic resumes, vacancies and proposals, as requests for Core.
//!
//! The documents are written by a seeded generator from the files in `data/corpus/`. A rule there
//! is a list of templates, and is drawn from like a shuffled deck: every template is used once
//! before any is used again. So each heading, alias and limit that the data lists reaches Core.
//!
//! Every build on every machine writes the same requests, because a stored baseline can only be
//! compared on requests that it has.

mod data;
mod document;
mod proposal;
mod random;
mod writer;

use career_matrix::Operation;
use fake_career::Edit;
use serde_json::Value;

pub use self::document::DocumentKind;
use self::{
    data::{Batch, CorpusData},
    writer::Writer,
};
use crate::core::{CoreCall, JsonData};

/// The folder in `data/` that holds the corpus.
pub(crate) const FOLDER: &str = "corpus";

/// The most characters that Core takes in one resume or vacancy.
const MAX_TEXT_CHARS: usize = 50_000;

/// The built-in corpus.
#[derive(Clone, Copy)]
pub struct Corpus(&'static CorpusData);

/// One document for one of Core's operations.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// Its name in reports, such as `corpus/match/close-fit/12`.
    pub name: String,
    /// The operation that takes it.
    pub operation: Operation,
    /// The document, as JSON.
    pub json: String,
}

impl Corpus {
    /// Reads the built-in data, the first time that it is called.
    pub fn built_in() -> Self {
        Self(CorpusData::built_in())
    }

    /// Every request, or only those for `operation`. Each is written when it is asked for.
    pub fn requests(self, operation: Option<&Operation>) -> impl Iterator<Item = Request> {
        let is_wanted = move |batch: &&Batch| operation.is_none_or(|it| *it == batch.operation);
        self.0.batches.iter().filter(is_wanted).flat_map(move |batch| {
            let mut writer = Writer::new(self.0, &batch.name);
            writer.own_rules = Some(&batch.rules);
            (1..=self.0.size_of(batch)).map(move |number| {
                let name = format!("corpus/{}/{number}", batch.name);
                Request::new(name, &batch.operation, &write(batch, &mut writer))
            })
        })
    }

    /// The sample of `operation`, with its resume and vacancy grown to Core's limit.
    pub fn largest(self, operation: &Operation) -> Option<Request> {
        let mut document = JsonData::sample(operation.id()).ok()?;
        let mut writer = Writer::new(self.0, "largest");
        writer.start_request();
        DocumentKind::visit(&mut document, &mut |kind, input| {
            let start = input["text"].as_str().unwrap_or_default();
            let more = writer.expand(&format!("{{1000 lines long-{kind}-line}}"));
            // A variant must have room to make the resume a little longer.
            let text = start.chars().chain(['\n']).chain(more.chars()).take(MAX_TEXT_CHARS - 100);
            input["text"] = String::from_iter(text).into();
        });
        Some(Request::new(format!("corpus/largest/{operation}"), operation, &document))
    }

    /// Whether `text` has more of a resume's headings or of a vacancy's. A tie is a resume.
    pub fn kind_of(self, text: &str) -> DocumentKind {
        let count = |kind: DocumentKind| {
            let prefix = format!("{kind}-heading-");
            let rules = self.0.rules.iter().filter(|(name, _)| name.starts_with(&prefix));
            let headings = Vec::from_iter(rules.flat_map(|(_, headings)| headings));
            let lines = text.lines().map(|line| line.trim().trim_end_matches(':'));
            lines.filter(|line| headings.iter().any(|it| it.eq_ignore_ascii_case(line))).count()
        };
        if count(DocumentKind::Vacancy) > count(DocumentKind::Resume) {
            DocumentKind::Vacancy
        } else {
            DocumentKind::Resume
        }
    }
}

impl Request {
    /// A request whose document is `document`.
    pub fn new(name: String, operation: &Operation, document: &Value) -> Self {
        Self { name, operation: operation.clone(), json: document.to_string() }
    }

    /// The call that sends it.
    pub fn call(&self) -> CoreCall {
        CoreCall::with_json(self.operation.clone(), self.json.clone())
    }
}

/// Writes the next document of `batch`, which is its operation's sample with new texts.
fn write(batch: &'static Batch, writer: &mut Writer) -> Value {
    let mut document =
        JsonData::sample(batch.operation.id()).expect("a test writes the whole corpus");
    writer.start_request();
    for (kind, rule) in
        [(DocumentKind::Resume, &batch.resume), (DocumentKind::Vacancy, &batch.vacancy)]
    {
        if kind == DocumentKind::Vacancy && batch.other_trade {
            writer.change_trade();
        }
        if let Some(rule) = rule {
            writer.write_document(kind, rule, batch.styled);
        }
    }
    DocumentKind::visit(&mut document, &mut |kind, input| {
        input["text"] = writer.expand(&format!("{{{kind}}}")).into();
        match writer.expand("{document-id}") {
            id if id.is_empty() => drop(Edit::remove(input, "/metadata")),
            id => input["metadata"]["document_id"] = id.into(),
        }
    });
    for (pointer, template) in &batch.set {
        let value = template.fill(writer);
        Edit::set(&mut document, pointer, value).expect("a test writes the whole corpus");
    }
    document
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_has_about_1500_requests_and_nearly_all_differ() {
        let requests = Vec::from_iter(Corpus::built_in().requests(None));
        let different = BTreeSet::from_iter(requests.iter().map(|it| (&it.operation, &it.json)));
        assert!((1_400..=1_650).contains(&requests.len()), "{}", requests.len());
        assert!(different.len() + 5 >= requests.len());
    }

    #[test]
    fn one_operations_requests_do_not_depend_on_the_others() {
        let (corpus, operation) = (Corpus::built_in(), Operation::ResumeVariantMaterialize);
        let among_all = corpus.requests(None).filter(|it| it.operation == operation);
        assert!(among_all.eq(corpus.requests(Some(&operation))));
    }

    #[test]
    fn every_heading_and_alias_is_sent() {
        let corpus = Corpus::built_in();
        let sent = |operation| {
            let requests = corpus.requests(Some(&operation));
            String::from_iter(requests.map(|it| it.json.to_lowercase()))
        };
        let (resumes, vacancies) =
            (sent(Operation::ResumeNormalize), sent(Operation::JobNormalize));
        for (name, headings) in corpus.0.rules.iter().filter(|it| it.0.contains("-heading-")) {
            let text = if name.starts_with("resume") { &resumes } else { &vacancies };
            headings.iter().for_each(|it| assert!(text.contains(&it.to_lowercase()), "{it}"));
        }
        let matches = sent(Operation::JobMatch);
        for skill in corpus.0.skill_pairs.iter().flatten() {
            assert!(matches.contains(&skill.to_lowercase()), "{skill}");
        }
    }

    #[test]
    fn the_largest_documents_are_near_the_limit() {
        let request = Corpus::built_in().largest(&Operation::JobMatch).unwrap();
        let document: Value = serde_json::from_str(&request.json).unwrap();
        for name in ["resume", "job"] {
            assert_eq!(document[name]["text"].as_str().unwrap().chars().count(), 49_900);
        }
    }

    #[test]
    fn headings_tell_a_vacancy_from_a_resume() {
        let kind_of = |text| Corpus::built_in().kind_of(text);
        assert_eq!(kind_of("Cook\nDuties:\nCook\nREQUIREMENTS\nSkills"), DocumentKind::Vacancy);
        assert_eq!(kind_of("Ada\nWork history\nResponsibilities\nSkills"), DocumentKind::Resume);
    }
}
