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

use crate::model::{Account, CaseResult, DisplayStatus, Overview, Row, Tone};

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
    outcomes: &'a [DisplayStatus],
    texts: IndexSet<Cow<'r, str>>,
}

impl<'r> Data<'r> {
    pub(super) fn new(overview: &Overview<'r>, outcomes: &[DisplayStatus]) -> Self {
        let mut teller = Teller { overview, outcomes, texts: IndexSet::new() };
        let cases: Vec<_> = overview.rows().into_iter().map(|row| teller.case(row)).collect();
        let is_touched = |id: &str| cases.iter().any(|case| case.requirements.contains(id));
        let requirements = Requirement::all().iter().filter(|it| is_touched(&it.id));
        let look = |it: &DisplayStatus| Look {
            label: it.label(),
            tone: it.tone(),
            glyph: it.tone().glyph(),
        };
        Self {
            columns: overview.columns.iter().map(|column| column.place.to_string()).collect(),
            looks: outcomes.iter().map(look).collect(),
            requirements: requirements.map(|it| (&*it.id, &*it.text)).collect(),
            cases,
            texts: Vec::from_iter(teller.texts),
        }
    }
}

impl<'r> Teller<'_, 'r> {
    fn case(&mut self, Row { case, outcomes, accounts }: Row<'r>) -> Case<'r> {
        let results = accounts.iter().map(|account| account.result).chain([case]);
        Case {
            id: &case.id,
            level: case.level,
            requirements: results.flat_map(CaseResult::touched).collect(),
            looks: outcomes.into_iter().map(|outcome| self.look(outcome?)).collect(),
            accounts: accounts.into_iter().map(|account| self.account(account)).collect(),
        }
    }

    fn account(&mut self, account: Account<'r>) -> Told {
        let CaseResult { why, note, repeat, findings, timeline, .. } = account.result;
        let findings = findings.iter().map(|it| {
            let requirement = it.requirement.as_ref().map(|id| self.text(id));
            (self.text(&it.expected), self.text(&it.seen), requirement)
        });
        let findings = findings.collect();
        let timeline =
            timeline.iter().map(|it| (it.at_ms, self.text(&it.who), self.text(&it.what)));
        let timeline = timeline.collect();
        let [why, note, repeat] = [why, note, repeat].map(|it| Some(self.text(it.as_ref()?)));
        let (look, places) =
            (self.look(account.outcome), self.text(self.overview.places(&account)));
        Told { look, columns: account.columns, places, why, note, repeat, findings, timeline }
    }

    fn look(&self, outcome: DisplayStatus) -> Option<usize> {
        self.outcomes.iter().position(|it| *it == outcome)
    }

    fn text(&mut self, text: impl Into<Cow<'r, str>>) -> Text {
        Text(self.texts.insert_full(text.into()).0)
    }
}
