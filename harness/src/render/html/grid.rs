//! Requirement groups by target. A group unfolds to its requirements, and a cell lists its cases.

use std::collections::BTreeMap;

use career_cases::Requirement;
use maud::{Markup, html};

use super::class;
use crate::model::{Column, Coverage, Group, Overview, Standing, Tone};

/// One column's coverage, by requirement.
type Covered = BTreeMap<String, Coverage>;

pub(super) fn render(overview: &Overview<'_>) -> Markup {
    let columns = &overview.columns;
    let covered: Vec<_> = columns.iter().map(coverage).collect();
    let machines = columns.chunk_by(|a, b| a.key.machine() == b.key.machine());
    html! {
        section #grid {
            h2 { "Requirements" }
            div.card {
                table .single[columns.len() == 1] {
                    thead {
                        tr {
                            th rowspan="2" scope="col" { "Group" }
                            @for same in machines {
                                th.machine colspan=(same.len()) scope="colgroup" {
                                    (same[0].key.platform())
                                    @if let Some(qualifier) = same[0].key.qualifier() { small { (qualifier) } }
                                }
                            }
                        }
                        tr {
                            @for column in columns {
                                th.core scope="col" {
                                    (column.key.core) @if columns.len() <= 8 { " Core" }
                                    @if column.reports.is_empty() { small.bad { "missing" } }
                                }
                            }
                        }
                    }
                    @for group in overview.groups() { (group_rows(&group, columns, &covered)) }
                }
            }
        }
    }
}

fn coverage(column: &Column<'_>) -> Covered {
    column.coverage().into_iter().map(|it| (it.id.clone(), it)).collect()
}

fn group_rows(group: &Group<'_>, columns: &[Column<'_>], covered: &[Covered]) -> Markup {
    let requirements = Requirement::all().iter().filter(|it| {
        it.group() == group.id && covered.iter().any(|column| column.contains_key(&it.id))
    });
    html! {
        tbody {
            tr.group {
                th scope="row" {
                    button.fold aria-expanded="false" {
                        code { (group.id) } span.title { (group.title()) }
                        // One run leaves room to say how each requirement stands.
                        @if let [only] = covered {
                            @for it in requirements.clone().filter_map(|it| only.get(&it.id)) {
                                @let tone = tone(it.standing);
                                span.chip.(class(tone)) title=(it.standing.name()) { (tone.glyph()) " " (it.id) }
                            }
                        }
                    }
                }
                @for (index, (tally, column)) in group.tallies.iter().zip(columns).enumerate() {
                    td {
                        @if tally.counts().next().is_some() {
                            @let label = format!("{} on {}: {tally}", group.title(), column.key);
                            (cell(tally.tone(), &tally.score(), &label, group.id, index))
                        }
                    }
                }
            }
            @for requirement in requirements { (requirement_row(requirement, covered)) }
        }
    }
}

fn requirement_row(requirement: &Requirement, covered: &[Covered]) -> Markup {
    let Requirement { id, level, text } = requirement;
    html! {
        tr.requirement {
            th scope="row" { code { (id) } " " (text) " " small { (level) } }
            @for (index, column) in covered.iter().enumerate() {
                td {
                    @if let Some(Coverage { standing, .. }) = column.get(id) {
                        @let shown = if covered.len() == 1 { standing.name() } else { "" };
                        (cell(tone(*standing), shown, &format!("{id}: {}", standing.name()), id, index))
                    }
                }
            }
        }
    }
}

fn cell(tone: Tone, text: &str, label: &str, scope: &str, column: usize) -> Markup {
    html! {
        button.cell.(class(tone)) title=(label) aria-label=(label) data-scope=(scope) data-column=(column) {
            (tone.glyph()) " " (text)
        }
    }
}

fn tone(standing: Standing) -> Tone {
    match standing {
        Standing::Holds => Tone::Good,
        Standing::Untested => Tone::Neutral,
        Standing::PartlyTested | Standing::NotHardened => Tone::Warning,
        Standing::Broken => Tone::Bad,
    }
}
