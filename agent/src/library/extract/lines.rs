//! What the PDF and Word readers both know about the lines of a resume or a vacancy.

use unicode_normalization::{UnicodeNormalization, char::decompose_compatible};

use crate::library::icon::is_icon;

/// The words that begin or end the name of a section. Core knows English headings only.
const SECTION_WORDS: &[&str] = &[
    "achievements",
    "awards",
    "benefits",
    "certificates",
    "certifications",
    "competencies",
    "education",
    "employment",
    "experience",
    "expertise",
    "history",
    "interests",
    "languages",
    "objective",
    "profile",
    "projects",
    "publications",
    "qualifications",
    "references",
    "requirements",
    "responsibilities",
    "skills",
    "summary",
];

/// Whether the text is the name of a section, such as `Work Experience` or `SKILLS & TOOLS`.
pub(super) fn is_heading(text: &str) -> bool {
    let words: Vec<_> = text.split_whitespace().take(5).collect();
    let is_section = |word: &&str| SECTION_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word));
    let is_pair = words.get(1).is_some_and(|word| ["&", "and", "AND"].contains(word));
    (1..=4).contains(&words.len())
        && text.chars().all(|c| c.is_alphabetic() || " &/".contains(c))
        && !text.starts_with(char::is_lowercase)
        && (words.last().is_some_and(is_section) || is_pair && is_section(&words[0]))
}

/// Whether the character starts an item of a list. The private ones are Symbol's and Wingdings'.
pub(super) fn is_bullet(c: char) -> bool {
    "•◦▪▫■□●○‣⁃∙·▸▹►▶➢➤➔→◆◇❖✓✔\u{f0b7}\u{f0a7}\u{f0a8}\u{f076}\u{f0d8}\u{f0fc}".contains(c)
}

/// The page number in a short text: `2`, `- 2 -`, `2 / 3` or `Ines Varga, page 2 of 3`.
pub(super) fn page_number(text: &str) -> Option<u8> {
    let number = |word: &str| word.parse::<u8>().ok().filter(|_| !word.starts_with('0'));
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    match words.collect::<Vec<_>>()[..] {
        [page] => number(page),
        [page, pages] | [page, "of", pages] if number(page).is_some() => {
            number(pages).and(number(page))
        }
        [.., label, page]
        | [.., label, page, _]
        | [.., label, page, "of", _]
        | [label, page, ..]
            if label.eq_ignore_ascii_case("page") && number(page).is_some() =>
        {
            number(page)
        }
        _ => None,
    }
}

/// Whether the text holds an email address.
pub(super) fn has_email(text: &str) -> bool {
    text.split_whitespace()
        .any(|word| word.find('@').is_some_and(|at| at > 0) && word.contains('.'))
}

/// Adds the second of two columns that each have sections of their own.
///
/// What stands above the column's first heading is a name or contact details. It goes above the
/// document's first heading, or Core would take it for more of the section before.
pub(super) fn append_side_column(lines: &mut Vec<String>, mut column: Vec<String>) {
    let first_heading = |lines: &[String]| lines.iter().position(|line| is_heading(line));
    let top = column.drain(..first_heading(&column).unwrap_or(column.len()));
    let at = first_heading(lines).unwrap_or(lines.len());
    lines.splice(at..at, top);
    lines.append(&mut column);
}

/// Joins the cells of one row. A heading in the margin gets a line of its own.
pub(super) fn join_cells(cells: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for cell in cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty()) {
        if is_margin_heading(&line) {
            lines.push(std::mem::take(&mut line));
        }
        line.push_str(separator(&line, cell));
        line.push_str(cell);
    }
    lines.push(line);
    lines
}

/// `Languages` beside a list is the label of some skills more often than it is a section.
pub(super) fn is_margin_heading(text: &str) -> bool {
    is_heading(text) && !text.eq_ignore_ascii_case("languages")
}

/// What goes between two texts that stand far apart on one row.
pub(super) fn separator(left: &str, right: &str) -> &'static str {
    let is_punctuation = |c| "|,;:–—-".contains(c) || is_bullet(c);
    let is_list_number = left.len() <= 3 && left.ends_with(['.', ')']);
    if left.is_empty() {
        ""
    } else if is_list_number || left.ends_with(is_punctuation) || right.starts_with(is_punctuation)
    {
        " "
    } else {
        " | "
    }
}

/// The line as it would be typed: with a plain bullet, and without ligatures, icons, invisible
/// characters and repeated spaces.
pub(super) fn tidy(line: &str) -> String {
    let line = line.trim();
    let after_bullet = line.strip_prefix(is_bullet);
    let mut text = String::from(if after_bullet.is_some() { "- " } else { "" });
    for c in after_bullet.unwrap_or(line).chars() {
        match c {
            // Only ligatures are decomposed, because 10² is not 102.
            '\u{fb00}'..='\u{fb06}' => decompose_compatible(c, |letter| text.push(letter)),
            '\u{2010}' | '\u{2011}' => text.push('-'),
            '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {}
            _ if is_icon(c) => text.push(if is_bullet(c) { '•' } else { ' ' }),
            _ if c.is_control() => text.push(' '),
            _ => text.push(c),
        }
    }
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = unspaced_heading(&text).unwrap_or(text);
    if text.is_ascii() { text } else { text.nfc().collect() }
}

/// The heading that was typed with a space after each letter, as in `S K I L L S`.
pub(super) fn unspaced_heading(text: &str) -> Option<String> {
    if !text.is_ascii() || text.split(' ').any(|word| word.len() != 1) {
        return None;
    }
    let letters = text.replace(' ', "");
    let lower = letters.to_ascii_lowercase();
    let start = SECTION_WORDS.iter().find_map(|word| lower.strip_suffix(word))?.len();
    Some(format!("{} {}", &letters[..start], &letters[start..]).trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_are_told_from_other_short_lines() {
        for text in ["Skills", "WORK EXPERIENCE", "Skills & Tools"] {
            assert!(is_heading(text), "{text}");
        }
        for text in ["", "Experience Designer", "7 years experience", "user experience", "Skills:"]
        {
            assert!(!is_heading(text), "{text}");
        }
    }

    #[test]
    fn page_numbers_are_told_from_years() {
        for text in ["2", "- 2 -", "2/3", "2 of 3", "Ines | Page 2", "Ines, page 2 of 3"] {
            assert_eq!(page_number(text), Some(2), "{text}");
        }
        for text in
            ["2019", "2019 - 21", "02/21", "Led 2 teams", "On page 1 of the search results", ""]
        {
            assert_eq!(page_number(text), None, "{text}");
        }
    }

    #[test]
    fn a_line_is_tidied_without_changing_its_words() {
        let line = " \u{f0b7}\tAir\u{fb02}ow,\u{a0} 10², Ine\u{300}s \u{f0e0} e\u{2011}mail ";
        assert_eq!(tidy("W O R K  H I S T O R Y"), "WORK HISTORY");
        assert_eq!(tidy("💼 Skills: C R"), "Skills: C R");
        assert_eq!(tidy(line), "- Airflow, 10², Inès e-mail");
    }
}
