//! An [`OwnCorpus`] is the folder of resumes, vacancies and requests that `--corpus` names.

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use career_cases::{
    corpus::{Corpus, DocumentKind, Request},
    read_text,
};
use career_matrix::{Operation, Release};
use serde::Serialize;
use serde_json::Value;
use walkdir::WalkDir;

use super::not_compared::NotCompared;
use crate::text::count;

/// The most pairs of a resume and a vacancy that are matched.
const MAX_MATCHES: usize = 10_000;
/// The most text that is read, since all of it is kept.
const MAX_TOTAL_BYTES: usize = 128 << 20;

/// A word in the name of a text file, or of a folder above it, that says what the file is.
const NAME_HINTS: [(DocumentKind, &[&str]); 2] = [
    (DocumentKind::Resume, &["resume", "resumes", "résumé", "résumés", "cv", "cvs"]),
    (DocumentKind::Vacancy, &["vacancy", "vacancies", "job", "jobs", "posting", "postings", "jd"]),
];

/// A maintainer's own documents.
#[derive(Default)]
pub(crate) struct OwnCorpus {
    documents: Vec<Document>,
    /// The files that are neither `.txt` nor `.json`.
    other_files: Vec<String>,
    /// Every file that was read.
    pub paths: Vec<PathBuf>,
}

struct Document {
    /// Its path within the folder.
    name: String,
    /// Its `schema_version`, which says which operations take it.
    schema_id: String,
    json: String,
}

/// How many documents of each kind the folder has.
#[derive(Debug, Serialize)]
pub(super) struct OwnCounts {
    pub resumes: usize,
    pub vacancies: usize,
    pub other_requests: usize,
    pub matches: usize,
}

impl OwnCorpus {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let (mut corpus, mut bytes) = (Self::default(), 0);
        ensure!(folder.is_dir(), "the corpus {} is not a folder", folder.display());
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        for entry in walk.filter_entry(|it| it.depth() == 0 || !is_hidden(it.file_name())) {
            let entry = entry.context("cannot read the corpus")?;
            if !entry.file_type().is_file() {
                continue;
            }
            let steps = entry.path().strip_prefix(folder)?.iter().map(|it| it.to_string_lossy());
            let name = Vec::from_iter(steps).join("/");
            let document = Document::read(entry.path(), &name);
            match document.with_context(|| format!("cannot read {}", entry.path().display()))? {
                Some(document) => {
                    bytes += document.json.len();
                    ensure!(
                        bytes <= MAX_TOTAL_BYTES,
                        "the corpus has over {MAX_TOTAL_BYTES} bytes"
                    );
                    corpus.documents.push(document);
                }
                None => corpus.other_files.push(name),
            }
            corpus.paths.push(entry.into_path());
        }
        ensure!(!corpus.documents.is_empty(), "{} holds no .txt or .json file", folder.display());
        Ok(corpus)
    }

    fn of_kind(&self, kind: DocumentKind) -> Vec<&Document> {
        self.documents.iter().filter(|it| it.schema_id == kind.schema_id()).collect()
    }

    pub(super) fn counts(&self) -> OwnCounts {
        let [resumes, vacancies] =
            [DocumentKind::Resume, DocumentKind::Vacancy].map(|kind| self.of_kind(kind).len());
        let other_requests = self.documents.iter().filter(|it| !it.schema_id.is_empty()).count()
            - resumes
            - vacancies;
        OwnCounts {
            resumes,
            vacancies,
            other_requests,
            matches: MAX_MATCHES.min(resumes * vacancies),
        }
    }

    /// How many requests [`Self::requests`] gives.
    pub(super) fn size(&self, release: &Release) -> usize {
        self.documents.iter().flat_map(|it| it.operations(release)).count() + self.counts().matches
    }

    /// Each document for each operation of `release` that takes it, and then the matches.
    pub(super) fn requests<'a>(&'a self, release: &'a Release) -> impl Iterator<Item = Request> {
        let alone = self.documents.iter().flat_map(|document| {
            document.operations(release).map(|operation| Request {
                name: document.name.clone(),
                operation: operation.clone(),
                json: document.json.clone(),
            })
        });
        let (resumes, vacancies) =
            (self.of_kind(DocumentKind::Resume), self.of_kind(DocumentKind::Vacancy));
        let matches =
            pairs(resumes.len(), vacancies.len()).take(MAX_MATCHES).map(move |(one, other)| {
                let (resume, vacancy) = (resumes[one], vacancies[other]);
                Request {
                    name: format!("{} + {}", resume.name, vacancy.name),
                    operation: Operation::JobMatch,
                    json: format!(
                        r#"{{"schema_version":"career.job_match_input.v1","resume":{},"job":{}}}"#,
                        resume.json, vacancy.json
                    ),
                }
            });
        alone.chain(matches)
    }

    /// What the folder holds that is not sent to `release`.
    pub(super) fn left_out(&self, release: &Release) -> impl Iterator<Item = NotCompared> {
        let files = |names: Vec<&String>, why: &str| {
            let why = format!("{why}, such as {}", names.first()?);
            Some(NotCompared {
                what: format!("{} of your corpus", count(names.len(), "file")),
                why,
            })
        };
        let unknown = self.documents.iter().filter(|it| it.operations(release).next().is_none());
        let OwnCounts { resumes, vacancies, matches, .. } = self.counts();
        let unmatched = (resumes * vacancies > matches).then(|| NotCompared {
            what: format!("{} pairs of your resumes and vacancies", resumes * vacancies - matches),
            why: format!("at most {MAX_MATCHES} are matched, spread evenly over the documents"),
        });
        [
            files(self.other_files.iter().collect(), "only .txt and .json files are read"),
            files(unknown.map(|it| &it.name).collect(), "no operation takes their schema_version"),
            unmatched,
        ]
        .into_iter()
        .flatten()
    }
}

impl Document {
    fn read(path: &Path, name: &str) -> io::Result<Option<Self>> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let document: Value = match extension.to_str() {
            Some("txt") => {
                let text = read_text(path)?;
                kind_by_name(name).unwrap_or_else(|| Corpus::built_in().kind_of(&text)).wrap(&text)
            }
            Some("json") => serde_json::from_str(&read_text(path)?)?,
            _ => return Ok(None),
        };
        let schema_id = document["schema_version"].as_str().unwrap_or_default().to_owned();
        Ok(Some(Self { name: name.to_owned(), schema_id, json: document.to_string() }))
    }

    fn operations<'a>(&'a self, release: &'a Release) -> impl Iterator<Item = &'a Operation> {
        let takers = release.operations.iter();
        let takers = takers.filter(|it| it.input_schema_id.as_ref() == Some(&self.schema_id));
        takers.map(|descriptor| &descriptor.operation_id)
    }
}

/// What a text file's path says that it is. The outermost folder that names one kind decides, since
/// `resumes/job-hopper.txt` is a resume.
fn kind_by_name(name: &str) -> Option<DocumentKind> {
    name.to_lowercase().split('/').find_map(|step| {
        let words = Vec::from_iter(step.split(|c: char| !c.is_alphabetic()));
        let mut named =
            NAME_HINTS.iter().filter(|(_, hints)| hints.iter().any(|it| words.contains(it)));
        named.next().filter(|_| named.next().is_none()).map(|(kind, _)| *kind)
    })
}

/// Every pair of indexes once, in an order whose start is spread evenly over both lists.
fn pairs(ones: usize, others: usize) -> impl Iterator<Item = (usize, usize)> {
    let (longer, shorter) = (ones.max(others), ones.min(others));
    (0..longer * shorter).map(move |number| {
        let (long, round) = (number % longer, number / longer);
        let short = (long + round) % shorter;
        if ones >= others { (long, short) } else { (short, long) }
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_folder_or_a_file_name_says_what_a_text_is() {
        assert_eq!(kind_by_name("Resumes/job-hopper.txt"), Some(DocumentKind::Resume));
        assert_eq!(kind_by_name("2026/job_12.TXT"), Some(DocumentKind::Vacancy));
        assert_eq!(kind_by_name("jobs-and-cvs/jobson.txt"), None);
    }

    #[test]
    fn each_pair_comes_once_and_the_first_pairs_use_every_document() {
        for (ones, others) in [(4, 6), (6, 4), (5, 5), (1, 3), (0, 3)] {
            assert_eq!(BTreeSet::from_iter(pairs(ones, others)).len(), ones * others);
        }
        let (ones, others): (BTreeSet<_>, BTreeSet<_>) = pairs(4, 6).take(6).unzip();
        assert_eq!((ones.len(), others.len()), (4, 6));
    }
}
