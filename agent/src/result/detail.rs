use career_adapter::Operation;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    projection::{Authority, read},
    summary::{AnyProjection, Summary},
};
use crate::{
    Refusal,
    arguments::payload::{DetailRequest, Section},
};

/// One section of a result, in Core's own bytes wherever it is Core's.
#[derive(Serialize)]
pub(crate) struct Detail<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    authority: Option<Authority>,
    /// Left out only where the value already holds them.
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<&'a RawValue>,
    value: Value<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Value<'a> {
    Summary(Box<Summary<AnyProjection>>),
    Verbatim(Option<&'a RawValue>),
    Evidence(Vec<Evidence<'a>>),
}

#[derive(Serialize, Deserialize)]
struct Evidence<'a> {
    check_id: Option<&'a RawValue>,
    #[serde(borrow)]
    evidence: Option<&'a RawValue>,
}

/// Where the sections are, in every kind of result.
#[derive(Deserialize)]
struct Members<'a> {
    authority: Option<Authority>,
    warnings: &'a RawValue,
    #[serde(borrow)]
    baseline_analysis: Option<Baseline<'a>>,
    checks: Option<&'a RawValue>,
    #[serde(alias = "suggestions", alias = "replacements", alias = "selected_changes")]
    changes: Option<&'a RawValue>,
    #[serde(alias = "proposed_preview_text")]
    assisted_resume_text: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Baseline<'a> {
    #[serde(borrow)]
    checks: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Item {
    #[serde(alias = "suggestion_id", alias = "replacement_id")]
    change_id: String,
}

impl<'a> Detail<'a> {
    pub(crate) fn of(
        operation: &Operation,
        json: &'a str,
        part: &DetailRequest,
    ) -> Result<Self, Refusal> {
        let members: Members = read(json)?;
        let none = read("[]")?;
        let checks = members.baseline_analysis.map_or(members.checks, |baseline| baseline.checks);
        let (checks, changes) = (checks.unwrap_or(none), members.changes.unwrap_or(none));
        let value = match (part.section, &part.item) {
            (Section::Summary, _) => Value::Summary(Summary::of(operation, json)?.into()),
            (Section::Warnings, _) => Value::Verbatim(Some(members.warnings)),
            (Section::Checks, _) => Value::Verbatim(Some(checks)),
            (Section::Evidence, _) => Value::Evidence(evidence(checks)?),
            (Section::Changes, None) => Value::Verbatim(Some(changes)),
            (Section::Changes, Some(id)) => Value::Verbatim(Some(item(changes, id)?)),
            (Section::Document, _) => Value::Verbatim(members.assisted_resume_text),
            (Section::Raw, _) => Value::Verbatim(Some(read(json)?)),
        };
        let has_them = matches!(part.section, Section::Summary | Section::Warnings | Section::Raw);
        let warnings = (!has_them).then_some(members.warnings);
        Ok(Self { authority: members.authority, warnings, value })
    }
}

fn evidence(checks: &RawValue) -> Result<Vec<Evidence<'_>>, Refusal> {
    let mut checks: Vec<Evidence> = read(checks.get())?;
    checks.retain(|check| check.evidence.is_some());
    Ok(checks)
}

fn item<'a>(changes: &'a RawValue, id: &str) -> Result<&'a RawValue, Refusal> {
    let has_id = |item: &&RawValue| read(item.get()).is_ok_and(|item: Item| item.change_id == id);
    read::<Vec<_>>(changes.get())?.into_iter().find(has_id).ok_or(Refusal::ResultNotFound)
}
