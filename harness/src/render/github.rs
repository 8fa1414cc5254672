//! A GitHub Actions step's summary and annotations.

use maud::{Markup, html};

use super::explanation::explain_plainly;
use crate::{
    model::{Cause, Overview, Tally, Tone, Verdict},
    text::count,
};

/// GitHub drops a summary of more than 1 MiB, and one step may hold several runs.
const SUMMARY_BYTES: usize = 128 << 10;
/// More causes than this are better read in the page.
const SUMMARY_CAUSES: usize = 25;
/// GitHub shows ten errors of a step, and a failing step's exit status is one of them.
const ANNOTATIONS: usize = 9;

/// The summary, as Markdown.
///
/// Everything after the heading is an HTML block with no blank line in it, where Markdown's own
/// syntax means nothing. Foreign text is in `code` or `pre`, where GitHub links no name or address.
pub(crate) fn summary(overview: &Overview<'_>) -> String {
    let heading = if overview.verdict == Verdict::Pass { "✅ PASS" } else { "❌ FAIL" };
    let causes = counted_causes(overview);
    let opening = [
        html! { p { code { (overview.subject) } } },
        list("Why the gate fails", &overview.problems),
        list("Not certified", &overview.not_certified),
        grid(overview),
    ];
    let explained = causes.iter().take(SUMMARY_CAUSES).map(|it| details(overview, it));

    let mut text = format!("## {heading}: Career Core conformance\n\n");
    let mut is_cut = causes.len() > SUMMARY_CAUSES;
    for block in opening.into_iter().chain(explained).map(Markup::into_string) {
        if text.len() + block.len() > SUMMARY_BYTES {
            is_cut = true;
        } else if !block.is_empty() {
            text.extend([&block, "\n\n"]);
        }
    }
    if is_cut {
        let all = count(causes.len(), "cause");
        text += &format!(
            "This summary is cut short. The page from `--html` has it all, with {all}.\n\n"
        );
    }
    text
}

fn list(title: &str, items: &[String]) -> Markup {
    html! {
        @if !items.is_empty() {
            p { b { (title) } }
            ul { @for item in items { li { code { (item) } } } }
        }
    }
}

/// A row for each column of the page, since a summary is narrow and targets have long names.
fn grid(overview: &Overview<'_>) -> Markup {
    let groups = overview.groups();
    html! {
        table {
            "\n" tr {
                th { "Target" } th { "Core" } th { "Cases" }
                @for group in &groups { th title=(group.title()) { code { (group.id) } } }
            }
            @for (index, column) in overview.columns.iter().enumerate() {
                "\n" tr {
                    td { code { (column.key.machine()) } }
                    td { (column.key.core) }
                    td { @if column.reports.is_empty() { "❌ missing" } @else { (column.tally()) } }
                    @for group in &groups { td { (cell(&group.tallies[index])) } }
                }
            }
            "\n"
        }
    }
}

fn cell(tally: &Tally) -> String {
    match tally.worst().tone() {
        Tone::Neutral => "–".to_owned(),
        Tone::Good => "✅".to_owned(),
        Tone::Warning => format!("⚠️ {}", tally.score()),
        Tone::Bad => format!("❌ {}", tally.score()),
    }
}

fn counted_causes<'r>(overview: &Overview<'r>) -> Vec<Cause<'r>> {
    overview.causes().into_iter().filter(|it| it.example().status.fails_the_run()).collect()
}

fn details(overview: &Overview<'_>, cause: &Cause<'_>) -> Markup {
    html! {
        details {
            summary { "❌ " (cause.tally()) ": " code { (cause.title) } }
            pre { (example(overview, cause)) }
        }
    }
}

fn example(overview: &Overview<'_>, cause: &Cause<'_>) -> String {
    let example = cause.example();
    let explanation = explain_plainly(example.result, example.status);
    format!("{explanation}  {:>8}  {}\n", "on", overview.places(example))
}

/// Workflow commands for stdout: the gate's problems, then the causes.
pub(crate) fn annotations(overview: &Overview<'_>) -> String {
    let causes = counted_causes(overview);
    let problems = overview.problems.iter().map(|it| command("error", "Conformance gate", it));
    let cases = causes.iter().map(|cause| {
        let title = format!("{}: {}", cause.tally(), cause.title);
        command("error", &title, &example(overview, cause))
    });
    let mut commands: String = problems.chain(cases).take(ANNOTATIONS).collect();
    if let rest @ 1.. = (overview.problems.len() + causes.len()).saturating_sub(ANNOTATIONS) {
        commands += &command("warning", "Conformance", &format!("{rest} more: see the summary"));
    }
    commands
}

fn command(name: &str, title: &str, message: &str) -> String {
    let data = |text: &str| text.trim_end().replace('%', "%25").replace('\n', "%0A");
    let title = data(title).replace(':', "%3A").replace(',', "%2C");
    format!("::{name} title={title}::{}\n", data(message))
}
