//! The list of cases: its filters, and the place that `page.js` fills from the [`Data`].

use anyhow::Result;
use maud::{Markup, PreEscaped, html};

use super::{class, data::Data};
use crate::model::{Overview, Tally};

pub(super) fn render(overview: &Overview<'_>, tally: &Tally) -> Result<Markup> {
    let statuses: Vec<_> = tally.counts().map(|(status, _)| status).collect();
    // Only a `<` can end a script element, and in JSON one can only be inside a string.
    let json = serde_json::to_string(&Data::new(overview, &statuses))?.replace('<', r"\u003c");
    Ok(html! {
        section #cases {
            h2 tabindex="-1" { "Cases" }
            noscript { p { "The list of cases needs JavaScript. The JSON and JUnit reports have them too." } }
            div.filters role="search" {
                input #text type="search" placeholder="Filter by id, requirement or text  ( / )" aria-label="Filter cases";
                @for status in &statuses {
                    button.status.(class(status.tone())) aria-pressed="false" { (status.label()) " " b {} }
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
