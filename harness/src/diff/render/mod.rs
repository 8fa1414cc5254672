//! A [`Diff`] for people: in a terminal, in Markdown, or as a page.
//!
//! All three show the same [`Section`]s, in the same order. Each cell of a section is plain,
//! printable text, which a format only has to escape.

mod markup;
mod plot;
mod terminal;

pub(crate) use self::{
    markup::{SIGNATURE, html, markdown},
    terminal::terminal,
};
use super::{
    Diff, DiffVerdict,
    answer::{VariedSide, VaryingValue},
    change::{ChangeKind, CoreChange},
    effect::{Effect, Flip, MovedScore},
    own_corpus::OwnCounts,
    performance::Measurement,
};
use crate::{
    model::Tone,
    text::{count, excerpt, printable},
};

/// A titled table. Its first column is short, and its last may be long.
struct Section {
    title: String,
    tone: Tone,
    headings: &'static [&'static str],
    rows: Vec<Vec<String>>,
}

impl Section {
    fn new<const N: usize>(
        title: impl Into<String>,
        tone: Tone,
        headings: &'static [&'static str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let rows = rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect());
        Self { title: title.into(), tone, headings, rows: rows.collect() }
    }
}

/// The sections that have something to say. The effect comes first, since it decides the most.
fn sections(diff: &Diff) -> Vec<Section> {
    let mut sections = Vec::from_iter(diff.effect.iter().flat_map(effect_sections));
    for changes in diff.changes.chunk_by(|one, other| one.kind == other.kind) {
        let kind = changes[0].kind;
        let tone = match kind {
            ChangeKind::Breaking => Tone::Bad,
            ChangeKind::Behavioural => Tone::Warning,
            ChangeKind::Additive => Tone::Good,
            ChangeKind::Cosmetic => Tone::Neutral,
        };
        sections.push(Section::new(
            kind.to_string(),
            tone,
            &["Area", "Change"],
            changes.iter().map(change_row),
        ));
    }
    let varying = diff.varying.iter().map(|VaryingValue { side, subject, path, detail, case }| {
        let side = if *side == VariedSide::Old { "old Core" } else { "new Core" };
        [side.to_owned(), format!("{}: {detail} (in {case})", place(subject, path))]
    });
    sections.push(Section::new("varies from run to run", Tone::Bad, &["Side", "Value"], varying));
    let headings = &["Input", "Time", "Peak memory"];
    sections.push(Section::new(
        "time and memory",
        Tone::Neutral,
        headings,
        performance_rows(&diff.performance),
    ));
    if let Some(unseen) = &diff.unseen_values {
        let rows = unseen.lines().map(|line| ["never seen".into(), line]);
        let rows = rows.chain([["seen".into(), unseen.summary()]]);
        sections.push(Section::new(
            "values of the output schemas",
            Tone::Neutral,
            &["", "Values"],
            rows,
        ));
    }
    let gaps = diff.not_compared.iter().map(|gap| [format!("{}: {}", gap.what, gap.why)]);
    sections.push(Section::new("not compared", Tone::Warning, &["What, and why"], gaps));
    sections.retain(|section| !section.rows.is_empty());
    sections
}

fn effect_sections(effect: &Effect) -> [Section; 3] {
    let scores = effect.scores.iter().filter(|it| it.moved() > 0).map(|it| {
        let moved = format!("{} of {} ({} up, {} down)", it.moved(), it.compared, it.up, it.down);
        [it.title(), moved, format!("mean {:+.1}, largest {:+}", it.mean_change, it.largest_change)]
    });
    let flips = effect.flips.iter().map(|Flip { old, new, count, cases }| {
        [format!("{old} -> {new}"), count.to_string(), examples(cases, *count)]
    });
    let moved = effect.moved_most.iter().map(|MovedScore { case, operation, old, new }| {
        [operation.clone(), format!("{old} -> {new}"), case.clone()]
    });
    [
        Section::new(
            "scores that moved",
            Tone::Warning,
            &["Operation", "Moved", "How far"],
            scores,
        ),
        Section::new(
            "recommendations that flipped",
            Tone::Warning,
            &["Flip", "Count", "Where"],
            flips,
        ),
        Section::new(
            "documents that moved most",
            Tone::Warning,
            &["Operation", "Score", "Document"],
            moved,
        ),
    ]
}

fn change_row(change: &CoreChange) -> [String; 2] {
    let CoreChange { area, subject, path, detail, cases, case_count, .. } = change;
    let shown_by = if cases.is_empty() {
        String::new()
    } else {
        format!(" ({})", examples(cases, *case_count))
    };
    [area.to_string(), format!("{}: {detail}{shown_by}", place(subject, path))]
}

fn place(subject: &str, path: &str) -> String {
    excerpt(format!("{subject} {path}").trim_end())
}

fn examples(names: &[String], total: usize) -> String {
    let more = if total > 1 { format!(" and {} more", total - 1) } else { String::new() };
    format!("in {}{more}", names.first().map_or("", String::as_str))
}

/// For each size of input, the operation that the new Core takes longest over.
fn performance_rows(measurements: &[Measurement]) -> impl Iterator<Item = [String; 3]> {
    ["small", "largest"].into_iter().filter_map(|input| {
        let of_input = measurements.iter().filter(|it| it.input == input);
        let Measurement { operation, old, new, .. } =
            of_input.max_by_key(|it| it.new.microseconds)?;
        let memory = format!("{} -> {}", old.memory(), new.memory());
        Some([
            format!("{operation}, {input} input"),
            format!("{} -> {}", old.time(), new.time()),
            memory,
        ])
    })
}

/// The lines under the title, which say what was read and what its effect is.
fn opening_lines(diff: &Diff) -> impl Iterator<Item = String> {
    let own = diff.own_corpus.as_ref().map(|OwnCounts { resumes, vacancies, other_requests, matches }| {
        format!(
            "Your corpus: resumes {resumes}, vacancies {vacancies}, other requests {other_requests}, matches {matches}"
        )
    });
    own.into_iter().chain(diff.effect.as_ref().map(|it| format!("Effect: {}", it.summary())))
}

fn verdict(diff: &Diff) -> (Tone, &'static str) {
    match diff.verdict {
        DiffVerdict::Same => (Tone::Good, "SAME"),
        DiffVerdict::Changed => (Tone::Bad, "CHANGED"),
        DiffVerdict::Unstable => (Tone::Bad, "UNSTABLE"),
    }
}

/// What follows the verdict: how many changes there are, and what they were looked for in.
fn totals(diff: &Diff) -> String {
    let kinds = diff.changes.chunk_by(|one, other| one.kind == other.kind);
    let mut counts = Vec::from_iter(kinds.map(|it| format!("{} {}", it.len(), it[0].kind)));
    counts.extend(counts.is_empty().then(|| "no change".to_owned()));
    counts.extend((!diff.varying.is_empty()).then(|| count(diff.varying.len(), "varying value")));
    let mut totals =
        format!("{}; {} compared", counts.join(", "), count(diff.answers.compared, "answer"));
    if !diff.not_compared.is_empty() {
        let gaps = Vec::from_iter(diff.not_compared.iter().map(|gap| gap.what.as_str()));
        totals += &format!("; not compared: {}", gaps.join("; "));
    }
    totals
}
