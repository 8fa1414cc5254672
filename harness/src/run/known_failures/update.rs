//! [`FileUpdate`]: brings a known-failures file up to date with a run.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    path::Path,
};

use anyhow::Result;
use career_matrix::Release;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table, Value, value};

use super::{
    file::{self, Entry, FORMAT},
    signature::{Signature, defect_of},
};
use crate::model::Report;

/// A known-failures file that has been read, so that a mistake in it is found before the run.
pub(crate) struct FileUpdate {
    /// The file without its entries.
    document: DocumentMut,
    /// Each entry, with the table that it is written as.
    entries: Vec<(Entry, Table)>,
}

impl FileUpdate {
    /// Reads the file at `path`. Without one, the update starts from an empty file.
    pub(crate) fn open(path: Option<&Path>) -> Result<Self> {
        let text = path.map(file::read).transpose()?.unwrap_or_default();
        let entries = path.map(|path| file::parse(path, &text)).transpose()?.unwrap_or_default();
        let mut document: DocumentMut = text.parse()?;
        document.entry("format").or_insert(value(i64::from(FORMAT)));
        let tables = document.remove("failure").and_then(|it| it.into_array_of_tables().ok());
        let entries = entries.into_iter().map(|(_, entry)| entry).zip(tables.unwrap_or_default());
        Ok(Self { document, entries: entries.collect() })
    }

    /// The new text of the file.
    ///
    /// Only what `report` contradicts is changed. Comments, reasons, and the entries of other targets
    /// and of cases that did not run all stay, even if this run does not know the case.
    pub(crate) fn apply(self, report: &Report, release: &Release) -> String {
        let Self { mut document, entries } = self;
        let ran = report.cases.iter().filter(|result| result.has_run() && result.is_a_case());
        let mut to_record: BTreeMap<&str, Signature> =
            ran.map(|result| (&*result.id, Signature::of(result))).collect();
        // The release's own defects are on record already.
        to_record.retain(|id, seen| {
            !defect_of(&release.known_defects, id)
                .is_some_and(|it| seen.are_all_of(&it.requirement))
        });
        let (mut kept, mut elsewhere) = (ArrayOfTables::new(), BTreeSet::new());
        let mut headings = String::new();
        for (entry, mut table) in entries {
            let seen =
                to_record.get(&*entry.case).filter(|_| entry.is_for(&report.target)).cloned();
            let is_shared = entry.targets.len() > 1;
            let is_fixed = !is_shared && seen.as_ref().is_some_and(Signature::is_empty);
            let comments = table.decor().prefix().and_then(RawString::as_str).unwrap_or("\n");
            if is_fixed {
                headings.extend(heading(comments));
                continue;
            }
            let comments = mem::take(&mut headings) + comments;
            table.decor_mut().set_prefix(comments);
            match seen {
                None => drop(elsewhere.insert(entry.case)),
                Some(seen) if seen == entry.fails => drop(to_record.remove(&*entry.case)),
                Some(_) if is_shared => {
                    let others = entry.targets.iter().filter(|key| **key != report.target);
                    replace_keeping_comment(&mut table["targets"], Value::from_iter(others));
                    elsewhere.insert(entry.case);
                }
                Some(seen) => {
                    replace_keeping_comment(&mut table["fails"], signature_as_toml(&seen));
                    to_record.remove(&*entry.case);
                }
            }
            kept.push(table);
        }
        for (id, seen) in to_record.iter().filter(|(_, seen)| !seen.is_empty()) {
            kept.push(new_entry(id, elsewhere.contains(*id).then_some(&report.target), seen));
        }
        document["failure"] = Item::ArrayOfTables(kept);
        document.set_trailing(headings + document.trailing().as_str().unwrap_or_default());
        document.to_string()
    }
}

/// The comments up to the last blank line, which are not the next entry's own.
fn heading(comments: &str) -> Option<String> {
    let lines: Vec<_> = comments.split_inclusive('\n').collect();
    let blank = lines.iter().rposition(|line| line.ends_with('\n') && line.trim().is_empty())?;
    Some(lines[..blank].concat()).filter(|text| text.contains('#'))
}

fn new_entry(case: &str, target: Option<&String>, seen: &Signature) -> Table {
    let mut table = Table::new();
    table["case"] = value(case);
    if let Some(target) = target {
        table["targets"] = value(Array::from_iter([target]));
    }
    table["reason"] = value(match Vec::from_iter(seen.requirements()).join(", ") {
        requirements if requirements.is_empty() => "The driver fails.".to_owned(),
        requirements => format!("Does not meet {requirements}."),
    });
    table["fails"] = value(signature_as_toml(seen));
    table
}

/// Several failed checks get a line each, so that a change to one is plain in a diff.
fn signature_as_toml(seen: &Signature) -> Value {
    let mut written = seen.to_toml();
    if let Some(list) = written.as_array_mut().filter(|list| list.len() > 1) {
        list.iter_mut().for_each(|it| it.decor_mut().set_prefix("\n    "));
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    written
}

/// Keeps the comment at the end of the line.
fn replace_keeping_comment(item: &mut Item, mut new: Value) {
    *new.decor_mut() = item.as_value().map(Value::decor).cloned().unwrap_or_default();
    *item = value(new);
}
