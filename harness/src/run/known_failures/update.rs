//! Bringing a known-failures file up to date with a run.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    path::Path,
};

use anyhow::Result;
use career_cases::Suite;
use career_matrix::Release;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table, Value, value};

use super::{
    Symptoms, defect_of,
    file::{self, Entry, FORMAT},
};
use crate::model::Report;

/// Finds before a run what would keep its failures from being written.
pub(crate) fn check_updatable(path: &Path) -> Result<()> {
    open(path).map(drop)
}

/// The new text of the file at `path`, which need not exist.
///
/// Only what `report` contradicts is changed. Comments, reasons, and the entries of other targets
/// and of cases that did not run all stay.
pub(crate) fn updated(
    path: &Path,
    report: &Report,
    suite: &Suite,
    release: &Release,
) -> Result<String> {
    let (mut document, entries) = open(path)?;
    let ran = report.cases.iter().filter(|result| result.has_run());
    let mut unrecorded: BTreeMap<&str, Symptoms> =
        ran.map(|result| (&*result.id, Symptoms::of(result))).collect();
    // The release's own defects are on record already.
    unrecorded.retain(|id, seen| {
        !defect_of(&release.known_defects, id).is_some_and(|it| seen.are_all_of(&it.requirement))
    });
    let (mut kept, mut elsewhere) = (ArrayOfTables::new(), BTreeSet::new());
    let mut headings = String::new();
    for (entry, mut table) in entries {
        let seen = unrecorded.get(&*entry.case).filter(|_| entry.is_for(&report.target)).cloned();
        let is_shared = entry.targets.len() > 1;
        let is_mended = !is_shared && seen.as_ref().is_some_and(Symptoms::is_empty);
        let comments = table.decor().prefix().and_then(RawString::as_str).unwrap_or("\n");
        if is_mended || suite.get(&entry.case).is_none() {
            headings.extend(heading(comments));
            continue;
        }
        let comments = mem::take(&mut headings) + comments;
        table.decor_mut().set_prefix(comments);
        match seen {
            None => drop(elsewhere.insert(entry.case)),
            Some(seen) if seen == entry.fails => drop(unrecorded.remove(&*entry.case)),
            Some(_) if is_shared => {
                let others = entry.targets.iter().filter(|key| **key != report.target);
                replace(&mut table["targets"], Value::from_iter(others));
                elsewhere.insert(entry.case);
            }
            Some(seen) => {
                replace(&mut table["fails"], fails(&seen));
                unrecorded.remove(&*entry.case);
            }
        }
        kept.push(table);
    }
    for (id, seen) in unrecorded.iter().filter(|(_, seen)| !seen.is_empty()) {
        kept.push(new_entry(id, elsewhere.contains(*id).then_some(&report.target), seen));
    }
    document["failure"] = Item::ArrayOfTables(kept);
    document.set_trailing(headings + document.trailing().as_str().unwrap_or_default());
    Ok(document.to_string())
}

/// The comments up to the last blank line, which are not the next entry's own.
fn heading(comments: &str) -> Option<String> {
    let lines: Vec<_> = comments.split_inclusive('\n').collect();
    let blank = lines.iter().rposition(|line| line.ends_with('\n') && line.trim().is_empty())?;
    Some(lines[..blank].concat()).filter(|text| text.contains('#'))
}

/// The file without its entries, and each entry with the table that it is written as.
fn open(path: &Path) -> Result<(DocumentMut, Vec<(Entry, Table)>)> {
    let text = if path.exists() { file::read(path)? } else { String::new() };
    let entries = file::parse(path, &text)?;
    let mut document: DocumentMut = text.parse()?;
    document.entry("format").or_insert(value(i64::from(FORMAT)));
    let tables = document.remove("failure").and_then(|it| it.into_array_of_tables().ok());
    Ok((
        document,
        entries.into_iter().map(|(_, entry)| entry).zip(tables.unwrap_or_default()).collect(),
    ))
}

fn new_entry(case: &str, target: Option<&String>, seen: &Symptoms) -> Table {
    let mut table = Table::new();
    table["case"] = value(case);
    if let Some(target) = target {
        table["targets"] = value(Array::from_iter([target]));
    }
    table["reason"] = value(match Vec::from_iter(seen.requirements()).join(", ") {
        requirements if requirements.is_empty() => "The driver fails.".to_owned(),
        requirements => format!("Does not meet {requirements}."),
    });
    table["fails"] = value(fails(seen));
    table
}

/// Several symptoms get a line each, so that a change to one is plain in a diff.
fn fails(seen: &Symptoms) -> Value {
    let mut written = seen.to_toml();
    if let Some(list) = written.as_array_mut().filter(|list| list.len() > 1) {
        list.iter_mut().for_each(|symptom| symptom.decor_mut().set_prefix("\n    "));
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    written
}

/// Keeps the comment at the end of the line.
fn replace(item: &mut Item, mut new: Value) {
    *new.decor_mut() = item.as_value().map(Value::decor).cloned().unwrap_or_default();
    *item = value(new);
}
