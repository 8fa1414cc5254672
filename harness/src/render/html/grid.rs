//! Requirement groups by target. A group unfolds to its requirements, and a cell lists its cases.

use std::collections::{BTreeMap, BTreeSet};

use career_cases::Requirement;
use maud::{Markup, html};

use super::mark::Mark;
use crate::model::{Column, Group, Overview, Standing, Tally};

/// One column's standing of each requirement.
type Standings = BTreeMap<String, Standing>;

pub(super) fn render(overview: &Overview<'_>, tally: &Tally) -> Markup {
    let columns = &overview.columns;
    let standings: Vec<Standings> = (columns.iter())
        .map(|column| column.coverage().into_iter().map(|it| (it.id, it.standing)).collect())
        .collect();
    let occurring: BTreeSet<_> = standings.iter().flat_map(Standings::values).collect();
    let machines = columns.chunk_by(|a, b| a.key.machine() == b.key.machine());
    html! {
        section #grid {
            h2 { "Requirements" }
            dl #legend {
                dt { "Cases" }
                dd { @for (status, _) in tally.counts() { (Mark::from(status)) } }
                dt { "Requirements" }
                dd { @for standing in occurring.into_iter().rev() { (Mark::from(*standing)) } }
            }
            div.card {
                table .single[columns.len() == 1] {
                    thead {
                        tr {
                            th rowspan="2" scope="col" { "Group" }
                            @for same in machines {
                                th.machine colspan=(same.len()) scope="colgroup" data-target=(same[0].key.machine()) {
                                    (same[0].key.platform())
                                    @if let Some(qualifier) = same[0].key.qualifier() { small { (qualifier) } }
                                }
                            }
                        }
                        tr {
                            @for column in columns {
                                th.core scope="col" data-target=(column.key.machine()) {
                                    (column.key.core) @if columns.len() <= 8 { " Core" }
                                    @if column.reports.is_empty() { small.bad { "missing" } }
                                }
                            }
                        }
                    }
                    @for group in overview.groups() { (group_rows(&group, columns, &standings)) }
                }
            }
        }
    }
}

fn group_rows(group: &Group<'_>, columns: &[Column<'_>], standings: &[Standings]) -> Markup {
    let requirements = Requirement::all().iter().filter(|it| {
        it.group() == group.id && standings.iter().any(|column| column.contains_key(&it.id))
    });
    html! {
        tbody {
            tr.group {
                th scope="row" {
                    button.fold aria-expanded="false" { code { (group.id) } span.title { (group.title()) } }
                    // One run leaves room to say how each requirement stands.
                    @if let [only] = standings {
                        @for Requirement { id, .. } in requirements.clone() {
                            @let mark = Mark::from(only[id]);
                            a.chip.(mark.class) href={ "#requirement=" (id) } title=(mark.label) tabindex="-1" {
                                (mark.symbol) " " (id)
                            }
                        }
                    }
                }
                @for (index, (tally, column)) in group.tallies.iter().zip(columns).enumerate() {
                    td data-target=(column.key.machine()) {
                        @if tally.counts().next().is_some() {
                            @let label = format!("{} on {}: {tally}", group.title(), column.key);
                            (cell(tally.worst().into(), &tally.score(), &label, group.id, index))
                        }
                    }
                }
            }
            @for requirement in requirements { (requirement_row(requirement, columns, standings)) }
        }
    }
}

fn requirement_row(
    Requirement { id, level, text }: &Requirement,
    columns: &[Column<'_>],
    standings: &[Standings],
) -> Markup {
    html! {
        tr.requirement {
            th scope="row" { code { (id) } " " span { (text) " " small { (level) } } }
            @for (index, (standings, column)) in standings.iter().zip(columns).enumerate() {
                td data-target=(column.key.machine()) {
                    @if let Some(mark) = standings.get(id).copied().map(Mark::from) {
                        @let shown = if columns.len() == 1 { mark.label } else { "" };
                        (cell(mark, shown, &format!("{id}: {}", mark.label), id, index))
                    }
                }
            }
        }
    }
}

fn cell(mark: Mark, text: &str, label: &str, requirement: &str, column: usize) -> Markup {
    html! {
        button.cell.(mark.class) title=(label) aria-label=(label) data-requirement=(requirement) data-column=(column) {
            (mark.symbol) " " (text)
        }
    }
}
