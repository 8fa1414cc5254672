//! The rule that a source span points at its excerpt.

use career_cases::{RequirementId as Id, corpus::DocumentKind};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    model::Outcome,
    subject::core::{quote, require, requirement_failure},
};

/// An excerpt of this many characters may have been cut, and so may end before its last line.
const SHORTEST_CUT: usize = 120;

/// A place in a document. Core writes a single line as `line_number`.
#[derive(Deserialize)]
struct Span<'a> {
    #[serde(alias = "line_number")]
    start_line: usize,
    end_line: Option<usize>,
    #[serde(alias = "header_excerpt")]
    excerpt: &'a str,
}

/// The lines of a request's documents. One that is not a plain document has none to check against.
struct Documents<'a> {
    resume: Option<Vec<&'a str>>,
    vacancy: Option<Vec<&'a str>>,
}

pub(super) fn check(request: &Value, result: &Value) -> Outcome {
    let lines = |kind: DocumentKind| Some(kind.text_in(request)?.lines().collect());
    let documents =
        Documents { resume: lines(DocumentKind::Resume), vacancy: lines(DocumentKind::Vacancy) };
    documents.check(result, "", DocumentKind::of(request).unwrap_or(DocumentKind::Resume))
}

impl Documents<'_> {
    /// Checks each span within `value`, which is the member `name` and speaks of a `kind`.
    fn check(&self, value: &Value, name: &str, kind: DocumentKind) -> Outcome {
        let kind = if name == "job_source" { DocumentKind::Vacancy } else { kind };
        let lines = if kind == DocumentKind::Resume { &self.resume } else { &self.vacancy };
        let members = match value {
            Value::Array(items) => {
                return items.iter().try_for_each(|it| self.check(it, name, kind));
            }
            Value::Object(members) => members,
            _ => return Ok(()),
        };
        if members.keys().any(|key| key.ends_with("excerpt"))
            && let (Some(lines), Ok(span)) = (lines, Span::deserialize(value))
        {
            return span.check(lines, kind);
        }
        members.iter().try_for_each(|(name, member)| self.check(member, name, kind))
    }
}

impl Span<'_> {
    /// Core joins lines, and drops bullets and dates. So the excerpt's words must be on the span's
    /// lines in order, from its first line to its last, but other words may come between them.
    fn check(&self, lines: &[&str], kind: DocumentKind) -> Outcome {
        let (start, end) = (self.start_line, self.end_line.unwrap_or(self.start_line));
        let expected =
            format_args!("{} on lines {start} to {end} of the {kind}", quote(self.excerpt));
        let spanned = lines.get(start.wrapping_sub(1)..end).unwrap_or_default();
        let (Some(first), Some(last)) = (spanned.first(), spanned.last()) else {
            return Err(requirement_failure(
                Id::COR_11,
                expected,
                format!("a {kind} of {} lines", lines.len()),
            ));
        };

        let (excerpt, text) = (fold_case(self.excerpt), fold_case(&spanned.join("\n")));
        let words = Vec::from_iter(words(&excerpt));
        let in_order = words.iter().try_fold(&*text, |rest, word| Some(rest.split_once(word)?.1));
        let bounds = |line: &str, word: Option<&&str>| {
            let is_only_a_bullet = !line.trim().is_empty() && !line.contains(char::is_alphanumeric);
            is_only_a_bullet || word.is_some_and(|word| fold_case(line).contains(word))
        };
        let may_be_cut = self.excerpt.chars().count() >= SHORTEST_CUT;
        require!(
            in_order.is_some()
                && bounds(first, words.first())
                && (may_be_cut || bounds(last, words.last())),
            Id::COR_11,
            expected,
            quote(spanned.join("\n")),
        );
        Ok(())
    }
}

/// `text` in small letters. A Greek sigma has two small forms, which depend on what follows it.
fn fold_case(text: &str) -> String {
    text.to_lowercase().replace('ς', "σ")
}

/// Each run of letters and digits, and each other character that is not a space.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split_inclusive(|c: char| !c.is_alphanumeric());
    let pieces = pieces.flat_map(|piece| {
        let (word, rest) =
            piece.split_at(piece.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
        [word, rest.trim()]
    });
    pieces.filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const RESUME: &str = "Ada Lee\r\n\r\nCook (2019) at Inn\r\n- Baked bread\r\n- Swept\r\n";

    fn holds(start: usize, end: usize, excerpt: &str) -> bool {
        let span = json!({ "start_line": start, "end_line": end, "excerpt": excerpt });
        check(&DocumentKind::Resume.wrap(RESUME), &json!({ "list": [{ "source": span }] })).is_ok()
    }

    #[test]
    fn an_excerpt_may_leave_out_dates_bullets_and_line_ends() {
        assert!(holds(1, 1, "ADA  LEE") && holds(3, 3, "Cook () at Inn"));
        assert!(holds(4, 5, "Baked bread Swept"));
    }

    #[test]
    fn a_span_that_is_off_by_one_at_either_end_is_wrong() {
        for (start, end) in [(3, 3), (5, 5), (3, 4), (4, 5), (0, 4), (4, 3), (4, 6)] {
            assert!(!holds(start, end, "Baked bread"), "{start} to {end}");
        }
        assert!(!holds(2, 3, "Cook"));
    }

    #[test]
    fn a_job_source_points_into_the_vacancy() {
        let (resume, job) = (DocumentKind::Resume.wrap("Ada"), DocumentKind::Vacancy.wrap("Cook"));
        let request = json!({ "resume": resume, "job": job });
        let span = json!({ "line_number": 1, "excerpt": "Cook" });
        assert!(check(&request, &json!({ "job_source": span })).is_ok());
        assert!(check(&request, &json!({ "resume_source": span })).is_err());
    }
}
