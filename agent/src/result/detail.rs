use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::projection::{Authority, parse_result_part};
use crate::{
    Refusal,
    arguments::payload::{DetailRequest, Section},
};

/// One section of a result, in Core's own bytes wherever it is Core's.
pub(crate) struct Detail<'a> {
    pub(crate) labels: Labels<'a>,
    pub(crate) value: SectionValue<'a>,
}

/// What comes with every section, and with every part of one.
#[derive(Serialize)]
pub(crate) struct Labels<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    authority: Option<Authority>,
    /// They are left out only where the section already holds them.
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<&'a RawValue>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum SectionValue<'a> {
    Json(Cow<'a, RawValue>),
    Text(Cow<'a, str>),
}

impl SectionValue<'_> {
    /// The text that the parts of a long section add up to.
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Json(json) => json.get(),
            Self::Text(text) => text,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Evidence<'a> {
    check_id: Option<&'a RawValue>,
    #[serde(borrow)]
    evidence: Option<&'a RawValue>,
}

/// The members that hold the sections, under the names that each kind of result gives them.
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
    /// The section of Core's result `json`, to which the command replied with `summary`.
    pub(crate) fn of(
        json: &'a str,
        summary: &'a RawValue,
        request: &DetailRequest,
    ) -> Result<Self, Refusal> {
        let members: Members = parse_result_part(json)?;
        let none = parse_result_part("[]")?;
        let checks = members.baseline_analysis.map_or(members.checks, |baseline| baseline.checks);
        let (checks, changes) = (checks.unwrap_or(none), members.changes.unwrap_or(none));
        let verbatim = |json| SectionValue::Json(Cow::Borrowed(json));
        let value = match (request.section, &request.item) {
            (Section::Summary, _) => verbatim(summary),
            (Section::Warnings, _) => verbatim(members.warnings),
            (Section::Checks, _) => verbatim(checks),
            (Section::Evidence, _) => SectionValue::Json(Cow::Owned(evidence(checks)?)),
            (Section::Changes, None) => verbatim(changes),
            (Section::Changes, Some(id)) => verbatim(item(changes, id)?),
            (Section::Document, _) => match members.assisted_resume_text {
                Some(text) => SectionValue::Text(parse_result_part(text.get())?),
                None => verbatim(RawValue::NULL),
            },
            (Section::Raw, _) => verbatim(parse_result_part(json)?),
        };
        let has_them =
            matches!(request.section, Section::Summary | Section::Warnings | Section::Raw);
        let warnings = (!has_them).then_some(members.warnings);
        Ok(Self { labels: Labels { authority: members.authority, warnings }, value })
    }
}

fn evidence(checks: &RawValue) -> Result<Box<RawValue>, Refusal> {
    let mut checks: Vec<Evidence> = parse_result_part(checks.get())?;
    checks.retain(|check| check.evidence.is_some());
    Ok(serde_json::value::to_raw_value(&checks).expect("every key is a string"))
}

fn item<'a>(changes: &'a RawValue, id: &str) -> Result<&'a RawValue, Refusal> {
    let has_id = |item: &&RawValue| {
        parse_result_part(item.get()).is_ok_and(|item: Item| item.change_id == id)
    };
    parse_result_part::<Vec<_>>(changes.get())?
        .into_iter()
        .find(has_id)
        .ok_or(Refusal::ResultNotFound)
}
