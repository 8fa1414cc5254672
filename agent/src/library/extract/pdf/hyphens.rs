//! Joins the rows of a paragraph, and decides whether a hyphen at the end of one is part of its word.

use std::collections::HashSet;

use crate::library::extract::lines::tidy;

/// Marks a hyphen that ended a row, until the whole text can say whether it belongs to the word.
const ROW_END_HYPHEN: char = '\u{1}';
/// Words that often come before a real hyphen, and rarely before one that only breaks a word.
const COMPOUND_STARTS: &[&str] = &[
    "back", "cross", "end", "front", "full", "hands", "high", "large", "long", "low", "non",
    "open", "real", "self", "short", "third", "well",
];
/// Words that often come after a real hyphen.
const COMPOUND_ENDS: &[&str] = &[
    "aware", "based", "critical", "driven", "end", "facing", "focused", "free", "friendly",
    "grade", "learn", "level", "making", "native", "off", "on", "oriented", "party", "person",
    "ready", "region", "scale", "solving", "source", "specific", "stack", "tenant", "term", "time",
    "up", "wide", "year",
];

/// Adds the next row to a paragraph. [`resolve_line_end_hyphens`] must see the result.
pub(super) fn append_row(text: &mut String, row: &str) {
    let mut ending = text.chars().rev();
    match (ending.next(), ending.next()) {
        (Some('\u{ad}'), _) => {}
        (Some('-' | '\u{2010}'), Some(before)) if before != ' ' => {
            text.pop();
            text.push(ROW_END_HYPHEN);
        }
        (Some('/' | '–' | '—'), Some(before)) if before != ' ' => {}
        _ if is_rest_of_address(text, row) => {}
        _ => text.push(' '),
    }
    text.push_str(row);
}

/// Whether `row` finishes an email address that was too wide for its column.
pub(super) fn is_rest_of_address(text: &str, row: &str) -> bool {
    let last_word = text.rsplit(' ').next().unwrap_or_default();
    let Some((_, host)) = last_word.split_once('@') else { return false };
    let is_cut = !host.contains('.') || host.ends_with('.') || row.len() <= 2;
    !row.contains(' ') && (row.starts_with('.') || is_cut && row.starts_with(char::is_lowercase))
}

/// Keeps or drops each hyphen that ended a row, and tidies the lines.
pub(super) fn resolve_line_end_hyphens(lines: &[String]) -> Vec<String> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '-';
    let mut vocabulary = None;
    let mut resolved = Vec::new();
    for line in lines {
        let mut parts = line.split(ROW_END_HYPHEN);
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let vocabulary: &HashSet<_> = vocabulary.get_or_insert_with(|| {
                lines
                    .iter()
                    .flat_map(|line| line.split(|c| !is_in_word(c)))
                    .map(str::to_lowercase)
                    .collect()
            });
            let start = text.rsplit(|c| !is_in_word(c)).next().unwrap_or_default();
            let end = part.split(|c| !is_in_word(c)).next().unwrap_or_default();
            if is_compound(start, end, vocabulary) {
                text.push('-');
            }
            text.push_str(part);
        }
        let text = text.strip_suffix('\u{ad}').map_or_else(|| tidy(&text), |it| tidy(it) + "-");
        resolved.extend(Some(text).filter(|text| !text.is_empty()));
    }
    resolved
}

/// Whether `start-end` is written with a hyphen. How the document spells it elsewhere decides first.
fn is_compound(start: &str, end: &str, vocabulary: &HashSet<String>) -> bool {
    let is_used = |hyphen| vocabulary.contains(&format!("{start}{hyphen}{end}").to_lowercase());
    if is_used("") || is_used("-") {
        return is_used("-");
    }
    !start.ends_with(char::is_lowercase)
        || !end.starts_with(char::is_lowercase)
        || start.contains('-')
        || end.contains('-')
        || COMPOUND_STARTS.contains(&start.to_lowercase().as_str())
        || COMPOUND_ENDS.contains(&end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joined(rows: [&str; 2], elsewhere: &str) -> String {
        let mut text = rows[0].to_owned();
        append_row(&mut text, rows[1]);
        resolve_line_end_hyphens(&[text, elsewhere.into()]).remove(0)
    }

    #[test]
    fn a_hyphen_at_the_end_of_a_row_stays_only_in_a_compound() {
        assert_eq!(joined(["on Snow-", "flake"], ""), "on Snowflake");
        assert_eq!(joined(["on Snow\u{ad}", "flake"], ""), "on Snowflake");
        assert_eq!(joined(["Postgre-", "SQL"], "PostgreSQL"), "PostgreSQL");
        assert_eq!(joined(["cross-", "functional"], ""), "cross-functional");
        assert_eq!(joined(["blue-", "green"], "a blue-green release"), "blue-green");
        assert_eq!(joined(["ines@example", ".org"], ""), "ines@example.org");
        assert_eq!(joined(["2019 -", "Present"], ""), "2019 - Present");
    }
}
