//! [`CorpusData`] is what the files in `data/corpus/` hold.

use std::{collections::BTreeMap, sync::LazyLock};

use career_matrix::Operation;
use serde::Deserialize;

use super::proposal::{ItemKind, JsonTemplate};
use crate::DATA;

/// Lists of templates, by name.
pub(super) type Rules = BTreeMap<String, Vec<String>>;

/// The content of one file, or of all of them together.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CorpusData {
    pub batches: Vec<Batch>,
    pub rules: Rules,
    /// Each request is about one trade, whose rules hide any others of the same name.
    pub trades: Vec<Rules>,
    /// Two names that are the same skill, or that only look like it.
    pub skill_pairs: Vec<[String; 2]>,
    pub styles: Vec<Style>,
    pub items: BTreeMap<String, ItemKind>,
}

/// A number of requests that are written from the same rules.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Batch {
    /// Its name, which is also its seed.
    pub name: String,
    pub operation: Operation,
    /// How many requests it has. The default uses each template of its longer rule once.
    count: Option<usize>,
    /// The rule that writes the resume.
    pub resume: Option<String>,
    /// The rule that writes the vacancy.
    pub vacancy: Option<String>,
    /// Whether the documents are typed in each [`Style`] in turn, which changes their lengths.
    #[serde(default)]
    pub styled: bool,
    /// Whether the vacancy is for another trade than the resume.
    #[serde(default)]
    pub other_trade: bool,
    /// Rules that only this batch has.
    #[serde(default)]
    pub rules: Rules,
    /// Other members of the request, by JSON pointer.
    #[serde(default)]
    pub set: BTreeMap<String, JsonTemplate>,
}

/// How a document is typed. Each member is a template.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Style {
    pub before_line: String,
    pub between_words: String,
    pub after_line: String,
    pub newline: String,
    pub at_end: String,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            before_line: String::new(),
            between_words: " ".into(),
            after_line: String::new(),
            newline: "\n".into(),
            at_end: String::new(),
        }
    }
}

impl CorpusData {
    pub(super) fn built_in() -> &'static Self {
        static ALL: LazyLock<CorpusData> = LazyLock::new(|| {
            let mut all = CorpusData::default();
            for file in DATA.get_dir(super::FOLDER).into_iter().flat_map(|folder| folder.files()) {
                let part: CorpusData = toml::from_slice(file.contents())
                    .unwrap_or_else(|error| panic!("{}: {error}", file.path().display()));
                all.batches.extend(part.batches);
                all.rules.extend(part.rules);
                all.trades.extend(part.trades);
                all.skill_pairs.extend(part.skill_pairs);
                all.styles.extend(part.styles);
                all.items.extend(part.items);
            }
            all
        });
        &ALL
    }

    pub(super) fn size_of(&self, batch: &Batch) -> usize {
        let sizes = batch.resume.iter().chain(&batch.vacancy).map(|rule| self.rules[rule].len());
        batch.count.or(sizes.max()).unwrap_or_default()
    }
}
