//! The causes of failure and the list of cases, which `page.js` fills in from the [`Data`].

use anyhow::Result;
use maud::{Markup, PreEscaped, html};

use super::{data::Data, mark::Mark};
use crate::model::{Cause, Overview, Tally};

pub(super) fn causes(causes: &[Cause<'_>]) -> Markup {
    html! {
        @if !causes.is_empty() {
            section #causes {
                h2 { "Causes" }
                div.card {
                    @for cause in causes {
                        @let mark = Mark::from(cause.example().status);
                        details.cause {
                            summary.line {
                                span.badge.(mark.class) { (mark.symbol) " " (mark.label) }
                                span.title { (cause.title) }
                                span.tally { (cause.tally()) }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub(super) fn list(overview: &Overview<'_>, causes: &[Cause<'_>], tally: &Tally) -> Result<Markup> {
    let statuses: Vec<_> = tally.counts().map(|(status, _)| status).collect();
    let data = Data::new(overview, causes, &statuses);
    // Only a `<` can end a script element, and in JSON one can only be inside a string.
    let json = serde_json::to_string(&data)?.replace('<', r"\u003c");
    Ok(html! {
        section #cases {
            h2 tabindex="-1" { "Cases" }
            noscript { p { "The list of cases needs JavaScript. The JSON and JUnit reports have them too." } }
            div.filters role="search" {
                input #text type="search" autocomplete="off" aria-label="Filter cases"
                    placeholder="Filter by id, requirement or text  ( / )";
                @for mark in statuses.iter().copied().map(Mark::from) {
                    button.status.(mark.class) aria-pressed="false" { (mark.label) " " b {} }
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
