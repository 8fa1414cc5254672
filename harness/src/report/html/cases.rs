//! The list of cases: its filters, and the data that `page.js` fills it from.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use career_cases::{Level, RequirementId};
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use super::class;
use crate::report::{
    CaseResult, Overview,
    outcome::{Outcome, Tally, Tone},
    overview::{Row, touched},
};

#[derive(Serialize)]
struct Data<'r> {
    columns: Vec<String>,
    /// In the order of the status filters.
    looks: Vec<Look>,
    requirements: BTreeMap<&'static str, &'static str>,
    cases: Vec<Case<'r>>,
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
    accounts: Vec<Told<'r>>,
}

#[derive(Serialize)]
struct Told<'r> {
    look: Option<usize>,
    columns: &'r [usize],
    places: String,
    result: &'r CaseResult,
}

pub(super) fn render(overview: &Overview<'_>, tally: &Tally) -> Result<Markup> {
    let outcomes: Vec<_> = tally.counts().map(|(outcome, _)| outcome).collect();
    let rows = overview.rows();
    let results = rows.iter().flat_map(|row| &row.accounts).map(|account| account.result);
    let broken = results.flat_map(touched).filter_map(RequirementId::find);
    let data = Data {
        columns: overview.columns.iter().map(|column| column.place.to_string()).collect(),
        looks: outcomes
            .iter()
            .map(|it| Look { label: it.label(), tone: it.tone(), glyph: it.tone().glyph() })
            .collect(),
        requirements: broken.map(|id| (id.into(), &*id.get().text)).collect(),
        cases: rows.iter().map(|row| Case::new(row, overview, &outcomes)).collect(),
    };
    // Only a `<` can end a script element, and in JSON one can only be inside a string.
    let json = serde_json::to_string(&data)?.replace('<', r"\u003c");
    Ok(html! {
        section #cases {
            h2 tabindex="-1" { "Cases" }
            noscript { p { "The list of cases needs JavaScript. The JSON and JUnit reports have them too." } }
            div.filters role="search" {
                input #text type="search" placeholder="Filter by id, requirement or text  ( / )" aria-label="Filter cases";
                @for outcome in &outcomes {
                    button.status.(class(outcome.tone())) aria-pressed="false" { (outcome.label()) " " b {} }
                }
                button #scope hidden {}
            }
            p #shown role="status" {}
            div.card #list {}
            button #more hidden { "Show more" }
            script #data type="application/json" { (PreEscaped(json)) }
        }
    })
}

impl<'r> Case<'r> {
    fn new(row: &'r Row<'r>, overview: &Overview<'_>, outcomes: &[Outcome]) -> Self {
        let look = |outcome| outcomes.iter().position(|it| *it == outcome);
        let results = row.accounts.iter().map(|account| account.result).chain([row.case]);
        let accounts = row.accounts.iter().map(|account| Told {
            look: look(account.outcome),
            columns: &account.columns,
            places: overview.places(account),
            result: account.result,
        });
        Self {
            id: &row.case.id,
            level: row.case.level,
            requirements: results.flat_map(touched).collect(),
            looks: row.outcomes.iter().map(|outcome| outcome.and_then(look)).collect(),
            accounts: accounts.collect(),
        }
    }
}
