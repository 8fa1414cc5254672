use std::{
    collections::{BTreeMap, btree_map::Entry},
    fs::File,
    io::{self, Read},
    path::Path,
};

use career_matrix::Operation;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::{
    Body, Case, CaseId, DATA, LoadError,
    core::CoreCase,
    corpus,
    file::{self, Mistake},
};

const MAX_FILE_BYTES: u64 = 16 << 20;

/// A set of cases, in the order of their ids.
#[derive(Clone, Debug, Default)]
pub struct Suite {
    cases: BTreeMap<CaseId, Case>,
    digest: Sha256,
}

impl Suite {
    /// The built-in cases.
    pub fn built_in() -> Result<Self, LoadError> {
        let mut files: Vec<_> = DATA.dirs().flat_map(|folder| folder.files()).collect();
        files.retain(|file| is_case_file(file.path()) && !file.path().starts_with(corpus::FOLDER));
        files.sort_by_key(|file| file.path());
        let mut suite = Self::default();
        for file in files {
            // Built-in Core inputs are not validated here, since building them all would
            // slow each start. A faulty input is reported when its case runs.
            let text = file.contents_utf8().unwrap_or_default();
            suite.add(&file.path().to_string_lossy(), text, |_| Ok(()))?;
        }
        Ok(suite)
    }

    /// Adds every `.toml` file in `folder` and below it.
    pub fn add_folder(&mut self, folder: &Path) -> Result<(), LoadError> {
        let whole = |path: &Path, cause: String| LoadError {
            file: path.display().to_string(),
            line: None,
            cause,
        };
        let before = self.cases.len();
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        // Editors keep their settings and backups under names that start with a dot.
        for entry in walk.filter_entry(|it| {
            it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")
        }) {
            let entry = entry.map_err(|error| whole(folder, io::Error::from(error).to_string()))?;
            if entry.file_type().is_file() && is_case_file(entry.path()) {
                let text = read_text(entry.path())
                    .map_err(|error| whole(entry.path(), error.to_string()))?;
                self.add_text(&entry.path().display().to_string(), &text)?;
            }
        }
        if self.cases.len() == before {
            return Err(whole(folder, "it holds no .toml file with a [[case]]".into()));
        }
        Ok(())
    }

    /// Adds the cases of one file. `name` is for error messages.
    pub fn add_text(&mut self, name: &str, text: &str) -> Result<(), LoadError> {
        self.add(name, text, |body| match body {
            Body::Core(case) => case.validate(),
            Body::Adapter(_) | Body::Sequences(_) | Body::Package(_) => Ok(()),
        })
    }

    fn add(
        &mut self,
        name: &str,
        text: &str,
        validate: fn(&Body) -> Result<(), String>,
    ) -> Result<(), LoadError> {
        self.digest.update(text);
        for case in file::parse(text).map_err(|mistake| mistake.locate(name, text))? {
            validate(&case.get_ref().body)
                .map_err(|cause| Mistake::at(case.span(), cause).locate(name, text))?;
            match self.cases.entry(case.get_ref().id.clone()) {
                Entry::Vacant(entry) => drop(entry.insert(case.into_inner())),
                Entry::Occupied(entry) => {
                    let cause = format!("there is already a case called {}", entry.key());
                    return Err(Mistake::at(case.span(), cause).locate(name, text));
                }
            }
        }
        Ok(())
    }

    /// Its cases.
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.values()
    }

    /// The case with this id.
    pub fn get(&self, id: &str) -> Option<&Case> {
        self.cases.get(id)
    }

    /// Its `core/` cases.
    pub fn core_cases(&self) -> impl Iterator<Item = (&CaseId, &CoreCase)> {
        self.cases().filter_map(|case| match &case.body {
            Body::Core(body) => Some((&case.id, &**body)),
            Body::Adapter(_) | Body::Sequences(_) | Body::Package(_) => None,
        })
    }

    /// The SHA-256 of its files, which tells whether two runs had the same cases.
    pub fn digest(&self) -> String {
        hex::encode(self.digest.clone().finalize())
    }
}

/// A valid, synthetic document for `operation`, with `${canary}` for its id.
pub fn sample(operation: &Operation) -> Option<&'static str> {
    DATA.get_file(format!("samples/{operation}.json"))?.contents_utf8()
}

fn is_case_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// Reads a file that a user wrote. One saved on Windows gives the same text as one saved elsewhere.
pub fn read_text(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than {MAX_FILE_BYTES} bytes")));
    }
    let text = io::read_to_string(file.take(MAX_FILE_BYTES))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}
