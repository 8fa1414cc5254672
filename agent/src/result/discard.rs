//! Why a review discarded an edit. Core gives only a code, so the edit is compared with the
//! documents again to find the line or quote at fault. Core's verdict is never changed.

use serde::{Deserialize, Serialize};

use crate::arguments::payload::{Changes, Replacements, Suggestions};

/// Fifty reasons that each show this much of a line still fit in a reply.
const SHOWN_CHARACTERS: usize = 120;

/// An edit that Core discarded.
#[derive(Serialize, Deserialize)]
pub(super) struct Discarded {
    input_index: usize,
    code: String,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

/// What a suggestion, a replacement or a change says about the documents.
pub(crate) struct ProposedEdit<'a> {
    resume: &'a str,
    start_line: usize,
    end_line: usize,
    target: &'a str,
    resume_quotes: &'a [String],
    /// The vacancy and the quotes from it, which only a change has.
    vacancy: Option<(&'a str, &'a [String])>,
}

impl Discarded {
    pub(super) fn explain(&mut self, proposed: &[ProposedEdit]) {
        let Some(edit) = proposed.get(self.input_index) else { return };
        self.reason = match self.code.as_str() {
            "invalid_line_range" | "target_mismatch" => Some(edit.wrong_lines()),
            "invalid_source_evidence" => {
                Some(wrong_quote("source_evidence", edit.resume_quotes, edit.resume, 2, 240))
            }
            "invalid_resume_evidence" => {
                Some(wrong_quote("resume_evidence", edit.resume_quotes, edit.resume, 5, 300))
            }
            "invalid_vacancy_evidence" => edit
                .vacancy
                .map(|(text, quotes)| wrong_quote("vacancy_evidence", quotes, text, 5, 300)),
            "duplicate_or_overlapping_target" => {
                let mut others = proposed.iter().enumerate();
                others
                    .find(|(index, other)| *index != self.input_index && other.overlaps(edit))
                    .map(|(index, _)| {
                        format!("It shares a line with input_index {index}. Join the two.")
                    })
            }
            code => fixed_reason(code).map(String::from),
        };
    }
}

impl<'a> ProposedEdit<'a> {
    pub(crate) fn of_suggestions(proposal: &'a Suggestions, resume: &'a str) -> Vec<Self> {
        let edits = proposal.suggestions.iter().map(|it| {
            Self::new(resume, [it.start_line, it.end_line], &it.source_target, &it.source_evidence)
        });
        edits.collect()
    }

    pub(crate) fn of_replacements(proposal: &'a Replacements, resume: &'a str) -> Vec<Self> {
        let edits = proposal.replacements.iter().map(|it| {
            Self::new(resume, [it.start_line, it.end_line], &it.source_target, &it.source_evidence)
        });
        edits.collect()
    }

    pub(crate) fn of_changes(proposal: &'a Changes, resume: &'a str, job: &'a str) -> Vec<Self> {
        let edits = proposal.changes.iter().map(|it| Self {
            vacancy: Some((job, &it.vacancy_evidence)),
            ..Self::new(
                resume,
                [it.start_line, it.end_line],
                &it.original_text,
                &it.resume_evidence,
            )
        });
        edits.collect()
    }

    fn new(resume: &'a str, lines: [u32; 2], target: &'a str, resume_quotes: &'a [String]) -> Self {
        let [start_line, end_line] = lines.map(|line| line as usize);
        Self { resume, start_line, end_line, target, resume_quotes, vacancy: None }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.start_line <= other.end_line && other.start_line <= self.end_line
    }

    fn wrong_lines(&self) -> String {
        let Self { start_line: start, end_line: end, .. } = *self;
        let lines: Vec<_> = self.resume.lines().collect();
        let quoted: Vec<_> = self.target.split('\n').collect();
        let member = if self.vacancy.is_some() { "original_text" } else { "source_target" };
        if let Some(before) = lines.windows(quoted.len()).position(|window| window == quoted) {
            let (first, last) = (before + 1, before + quoted.len());
            return format!("{member} is lines {first} to {last}, not {start} to {end}.");
        }
        if start == 0 || start > end || end > lines.len() {
            let count = lines.len();
            return format!("Lines {start} to {end} are no range of the resume's {count} lines.");
        }
        let differs = |&line: &usize| quoted.get(line - start) != Some(&lines[line - 1]);
        match (start..=end).find(differs) {
            Some(line) => format!(
                "{member} must be whole lines, exactly as read gives them. Line {line} is: {}",
                shortened(lines[line - 1])
            ),
            None => format!("{member} goes on after line {end}, if only with a line break."),
        }
    }
}

fn wrong_quote(member: &str, quotes: &[String], text: &str, most: usize, longest: usize) -> String {
    let flaw = |(index, quote): (usize, &String)| {
        let flaw = if quote.trim().is_empty() || quote.chars().count() > longest {
            format!("must have 1 to {longest} characters")
        } else if !text.contains(quote) {
            "is not in that document, letter for letter".into()
        } else if quotes[..index].contains(quote) {
            "repeats an earlier quote".into()
        } else {
            return None;
        };
        Some(format!("{member}[{index}] {flaw}: {}", shortened(quote)))
    };
    let flaw = quotes.iter().take(most).enumerate().find_map(flaw);
    flaw.unwrap_or_else(|| format!("{member} must have 1 to {most} quotes."))
}

fn fixed_reason(code: &str) -> Option<&'static str> {
    Some(match code {
        "no_change" => "The new text equals the old.",
        "invalid_target" => "source_target must have 1 to 500 characters.",
        "invalid_suggestion" => "suggestion must have 1 to 600 characters.",
        "replacement_too_long" => "proposed_replacement may have at most 600 characters.",
        "change_text_too_long" => "The old and the new text may each have 10,000 characters.",
        "unsupported_control_character" => "The new text holds a control character.",
        "basis_action_not_current" => {
            "basis_check_id must be that of one of the improvement_actions that analyze gives."
        }
        "duplicate_basis_action" => "Another edit has the same basis_check_id. Send only one.",
        _ => return None,
    })
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RESUME: &str = "Ines\n- Ran loads.\n- Cut delays.\n";

    #[test]
    fn a_wrong_target_names_the_line() {
        for (lines, target, expected) in [
            ([1, 1], "- Cut delays.", "source_target is lines 3 to 3, not 1 to 1."),
            ([2, 2], "- Ran loads.\n- Cut delays.", "is lines 2 to 3, not 2 to 2."),
            ([2, 3], "- Ran loads.\nCut delays.", "Line 3 is: - Cut delays."),
            ([2, 2], "- Ran loads.\n", "goes on after line 2"),
            ([0, 1], "x", "Lines 0 to 1 are no range of the resume's 3 lines."),
            ([3, 2], "x", "no range"),
            ([3, u32::MAX], "", "no range"),
        ] {
            let reason = ProposedEdit::new(RESUME, lines, target, &[]).wrong_lines();
            assert!(reason.contains(expected), "{reason}");
        }
    }

    #[test]
    fn wrong_evidence_names_the_quote() {
        for (quotes, expected) in [
            (
                &["loads", "Loads"][..],
                "quotes[1] is not in that document, letter for letter: Loads",
            ),
            (&["loads", "loads"], "quotes[1] repeats an earlier quote: loads"),
            (&["- Ran loads."], "quotes[0] must have 1 to 10 characters: - Ran loads."),
            (&["Ines", "Ran", "Cut"], "quotes must have 1 to 2 quotes."),
            (&[], "quotes must have 1 to 2 quotes."),
        ] {
            let quotes: Vec<_> = quotes.iter().map(ToString::to_string).collect();
            assert_eq!(wrong_quote("quotes", &quotes, RESUME, 2, 10), expected);
        }
    }
}
