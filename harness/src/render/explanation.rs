//! One failure, laid out like a compiler's error. Every text format shows it this way.

use std::fmt;

use career_cases::RequirementId;

use super::style::{self, BOLD, DIM};
use crate::{
    model::{CaseResult, DisplayStatus, Moment},
    text::count,
};

/// Findings after these mostly follow from the first.
const MAX_FINDINGS: usize = 3;
const MAX_STAGED: usize = 6;
const MAX_EVENTS: usize = 12;
/// How many of those come from the start of a timeline that is too long. The rest are its end.
const FIRST_EVENTS: usize = 4;

/// [`explain`] without its colours.
pub(crate) fn explain_plainly(result: &CaseResult, status: DisplayStatus) -> String {
    anstream::adapter::strip_str(&explain(result, status).to_string()).to_string()
}

pub(super) fn explain(result: &CaseResult, status: DisplayStatus) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let (style, label) = (style::of(status.tone()), status.label());
        writeln!(f, "{style}{label}{style:#}{BOLD}: {}{BOLD:#} ({})", result.id, result.level)?;
        rows(f, "why", &result.why)?;
        rows(f, "staged", result.staged.iter().take(MAX_STAGED))?;
        let is_cut = result.staged.len() > MAX_STAGED;
        rows(
            f,
            "",
            is_cut.then(|| format!("[`career-conformance show {}` has the rest]", result.id)),
        )?;
        rows(f, "cause", &result.note)?;
        let findings = result.findings_by_level();
        let shown = &findings[..findings.len().min(MAX_FINDINGS)];
        for (index, finding) in shown.iter().enumerate() {
            rows(f, "expected", [&finding.expected])?;
            rows(f, "seen", [format_args!("{style}{}{style:#}", finding.seen)])?;
            let broken = finding.broken_requirement();
            let repeats = shown[index + 1..].iter().any(|it| it.broken_requirement() == broken);
            if let Some(id) = broken.and_then(RequirementId::find).filter(|_| !repeats) {
                rows(f, &id.get().id, [&id.get().text])?;
            }
        }
        let more = findings.len().saturating_sub(MAX_FINDINGS);
        rows(f, "", (more > 0).then(|| format!("[{} left out]", count(more, "more finding"))))?;
        let dim = |line: &String| format!("{DIM}{line}{DIM:#}");
        rows(f, "timeline", timeline(&result.timeline).iter().map(dim))?;
        rows(f, "stderr", result.driver_stderr.iter().map(dim))?;
        rows(f, "repeat", &result.repeat)
    })
}

/// Indented lines, with `name` in the margin of the first.
pub(super) fn rows(
    f: &mut fmt::Formatter<'_>,
    mut name: &str,
    lines: impl IntoIterator<Item: fmt::Display>,
) -> fmt::Result {
    lines
        .into_iter()
        .try_for_each(|line| writeln!(f, "  {DIM}{:>8}{DIM:#}  {line}", std::mem::take(&mut name)))
}

/// A line for each event that is kept, and a mark wherever some are left out.
fn timeline(events: &[Moment]) -> Vec<String> {
    let is_long = events.len() > MAX_EVENTS;
    let mut kept: Vec<_> =
        (0..events.len()).filter(|&at| !(is_long && events[at].routine)).collect();
    if kept.len() > MAX_EVENTS {
        kept.drain(FIRST_EVENTS..kept.len() - (MAX_EVENTS - FIRST_EVENTS));
    }
    let (mut lines, mut next) = (Vec::new(), 0);
    for at in kept.into_iter().chain([events.len()]) {
        if at > next {
            let is_routine = events[next..at].iter().all(|event| event.routine);
            let noun = if is_routine { "routine event" } else { "event" };
            lines.push(format!("{:10}[{} left out]", "", count(at - next, noun)));
        }
        lines
            .extend(events.get(at).map(|it| format!("{:>5} ms  {} {}", it.at_ms, it.who, it.what)));
        next = at + 1;
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The timeline of `pattern`, in which a dot is a routine event and a letter is any other.
    fn shortened(pattern: &str) -> String {
        let event =
            |c: char| Moment { at_ms: 0, who: String::new(), what: c.into(), routine: c == '.' };
        let lines = timeline(&Vec::from_iter(pattern.chars().map(event)));
        lines.iter().map(|line| line.trim().trim_start_matches("0 ms").trim()).collect()
    }

    #[test]
    fn a_long_timeline_loses_routine_events_first_and_marks_each_cut() {
        assert_eq!(shortened("a...b"), "a...b");
        assert_eq!(
            shortened("a..........bc."),
            "a[10 routine events left out]bc[1 routine event left out]"
        );
        assert_eq!(shortened("abcdef.ghijklmn"), "abcd[3 events left out]ghijklmn");
    }
}
