//! The list of cases: its filters, and the place that `page.js` fills from the [`Data`].

use anyhow::Result;
use maud::{Markup, PreEscaped, html};

use super::{class, data::Data};
use crate::model::{Overview, Tally};

pub(super) fn render(overview: &Overview<'_>, tally: &Tally) -> Result<Markup> {
    let outcomes: Vec<_> = tally.counts().map(|(outcome, _)| outcome).collect();
    // Only a `<` can end a script element, and in JSON one can only be inside a string.
    let json = serde_json::to_string(&Data::new(overview, &outcomes))?.replace('<', r"\u003c");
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
