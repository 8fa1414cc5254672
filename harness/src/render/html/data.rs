//! What `page.js` knows of the cases.
//!
//! Failures mostly repeat each other's sentences, so each text is stored once and referred to by
//! its index. That makes the page of a matrix that fails all over several times smaller.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use career_cases::{Level, Requirement};
use indexmap::IndexSet;
use serde::Serialize;

use crate::model::{CaseResult, DisplayStatus, Overview, Row, SharedResult, Tone};

#[derive(Serialize)]
pub(super) struct Data<'r> {
    columns: Vec<String>,
    /// In the order of the status filters.
    looks: Vec<Look>,
    /// What each requirement that a case touches asks.
    requirements: BTreeMap<&'static str, &'static str>,
    cases: Vec<Case<'r>>,
    texts: Vec<Cow<'r, str>>,
}

#[derive(Serialize)]
struct Look {
    label: &'static str,
    tone: Tone,
    glyph: &'static str,
}

#[derive(Serialize)]
struct Case<'r> {
    id: &'r str,
    level: Level,
    requirements: BTreeSet<&'r str>,
    /// An index into `looks` for each column that has the case.
    looks: Vec<Option<usize>>,
    accounts: Vec<Told>,
}

#[derive(Serialize)]
struct Told {
    look: Option<usize>,
    columns: Vec<usize>,
    places: Text,
    why: Option<Text>,
    note: Option<Text>,
    repeat: Option<Text>,
    /// What was expected, what was seen, and the requirement.
    findings: Vec<(Text, Text, Option<Text>)>,
    /// When, who and what.
    timeline: Vec<(u64, Text, Text)>,
}

/// An index into `texts`.
#[derive(Serialize)]
struct Text(usize);

struct Teller<'a, 'r> {
    overview: &'a Overview<'r>,
    statuses: &'a [DisplayStatus],
    texts: IndexSet<Cow<'r, str>>,
}

impl<'r> Data<'r> {
    pub(super) fn new(overview: &Overview<'r>, statuses: &[DisplayStatus]) -> Self {
        let mut teller = Teller { overview, statuses, texts: IndexSet::new() };
        let cases: Vec<_> = overview.rows().into_iter().map(|row| teller.case(row)).collect();
        let is_touched = |id: &str| cases.iter().any(|case| case.requirements.contains(id));
        let requirements = Requirement::all().iter().filter(|it| is_touched(&it.id));
        let look = |it: &DisplayStatus| Look {
            label: it.label(),
            tone: it.tone(),
            glyph: it.tone().glyph(),
        };
        Self {
            columns: overview.columns.iter().map(|column| column.key.to_string()).collect(),
            looks: statuses.iter().map(look).collect(),
            requirements: requirements.map(|it| (&*it.id, &*it.text)).collect(),
            cases,
            texts: Vec::from_iter(teller.texts),
        }
    }
}

impl<'r> Teller<'_, 'r> {
    fn case(&mut self, Row { case, statuses, results }: Row<'r>) -> Case<'r> {
        let all = results.iter().map(|shared| shared.result).chain([case]);
        Case {
            id: &case.id,
            level: case.level,
            requirements: all.flat_map(CaseResult::requirements).collect(),
            looks: statuses.into_iter().map(|status| self.look(status?)).collect(),
            accounts: results.into_iter().map(|shared| self.shared(shared)).collect(),
        }
    }

    fn shared(&mut self, shared: SharedResult<'r>) -> Told {
        let CaseResult { why, note, repeat, findings, timeline, .. } = shared.result;
        let findings = findings.iter().map(|it| {
            let requirement = it.requirement.as_ref().map(|id| self.text(id));
            (self.text(&it.expected), self.text(&it.seen), requirement)
        });
        let findings = findings.collect();
        let timeline =
            timeline.iter().map(|it| (it.at_ms, self.text(&it.who), self.text(&it.what)));
        let timeline = timeline.collect();
        let [why, note, repeat] = [why, note, repeat].map(|it| Some(self.text(it.as_ref()?)));
        let (look, places) = (self.look(shared.status), self.text(self.overview.places(&shared)));
        Told { look, columns: shared.columns, places, why, note, repeat, findings, timeline }
    }

    fn look(&self, status: DisplayStatus) -> Option<usize> {
        self.statuses.iter().position(|it| *it == status)
    }

    fn text(&mut self, text: impl Into<Cow<'r, str>>) -> Text {
        Text(self.texts.insert_full(text.into()).0)
    }
}
