use std::{fmt, path::Path};

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::Cause;

pub(super) const MAX_CHARACTERS: usize = 50_000;
const MAX_LABEL_CHARACTERS: usize = 120;
/// A heading further down names a section, not the resume.
const TITLE_LINES: usize = 32;

/// The text of a resume or a vacancy. `Debug` shows none of it.
#[derive(Clone, Serialize)]
pub struct Document {
    pub(crate) label: String,
    pub(crate) format: Format,
    pub(crate) text: String,
    /// What Core is told to call it.
    #[serde(skip)]
    pub(crate) id: String,
}

/// The kinds of file that a library holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// `.md`
    Markdown,
    /// `.txt`
    Text,
    /// `.pdf`
    Pdf,
}

impl Format {
    /// `None` if the name does not say. An error if it is that of a document which is not read.
    pub(crate) fn of(path: &Path) -> Result<Option<Self>, Cause> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("md") => Ok(Some(Self::Markdown)),
            Some("txt") => Ok(Some(Self::Text)),
            Some("pdf") => Ok(Some(Self::Pdf)),
            Some("doc" | "docx" | "odt" | "pages" | "rtf" | "htm" | "html") => {
                Err(Cause::OtherFormat)
            }
            _ => Ok(None),
        }
    }
}

impl Document {
    /// A vacancy, labelled by its first line that is not blank.
    pub fn vacancy(text: impl Into<String>) -> Result<Self, Cause> {
        let text = checked(text.into())?;
        let first = filled_lines(&text).next().unwrap_or_default();
        let label = label(heading(first).unwrap_or(first));
        Ok(Self { label, format: Format::Text, id: hex::encode(Sha256::digest(&text)), text })
    }

    pub(super) fn resume(path: &Path, text: String) -> Result<Self, Cause> {
        let text = checked(text)?;
        let format = Format::of(path)?.unwrap_or(Format::Text);
        let title = match format {
            Format::Markdown => filled_lines(&text).take(TITLE_LINES).find_map(heading),
            Format::Text | Format::Pdf => None,
        };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self { label: label(title.unwrap_or(&stem)), format, id: resume_id(path), text })
    }

    /// One short line that names it.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Its text, with LF line endings.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("format", &self.format).finish_non_exhaustive()
    }
}

/// A digest of the path and not of the text, so that a handle outlives an edit.
pub(super) fn resume_id(path: &Path) -> String {
    hex::encode(Sha256::digest(path.as_os_str().as_encoded_bytes()))
}

fn checked(mut text: String) -> Result<String, Cause> {
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if text.trim().is_empty() {
        Err(Cause::Blank)
    } else if text.chars().count() > MAX_CHARACTERS {
        Err(Cause::TooLong)
    } else {
        Ok(text)
    }
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// The words of a level-one Markdown heading.
fn heading(line: &str) -> Option<&str> {
    let words = line.strip_prefix('#').filter(|rest| rest.starts_with(char::is_whitespace))?;
    // Closing marks follow a space, which tells them from the end of "C#".
    let unclosed = words.trim_end_matches('#');
    let words = if unclosed.ends_with(char::is_whitespace) { unclosed } else { words };
    Some(words.trim()).filter(|words| !words.is_empty())
}

/// Any text as one short line.
pub(crate) fn label(line: &str) -> String {
    let words = line.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(MAX_LABEL_CHARACTERS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label_of(name: &str, text: &str) -> String {
        Document::resume(Path::new(name), text.into()).unwrap().label
    }

    #[test]
    fn a_markdown_resume_is_labelled_by_its_title() {
        assert_eq!(label_of("cv.md", "\n## Intro\n#  Ines \t Varga ##\ntext"), "Ines Varga");
        assert_eq!(label_of("cv.MD", "# Ines, C#"), "Ines, C#");
        assert_eq!(label_of("cv.md", "# \u{1b}[31mInes"), "[31mInes");
        assert_eq!(label_of("cv.md", &format!("# {}", "é".repeat(200))), "é".repeat(120));
    }

    #[test]
    fn any_other_resume_is_labelled_by_its_name() {
        assert_eq!(label_of("cv.txt", "# Ines"), "cv");
        assert_eq!(label_of("cv.md", "#hashtag\n# #"), "cv");
        assert_eq!(label_of("cv.md", &format!("{}# Late", "line\n".repeat(32))), "cv");
    }

    #[test]
    fn the_length_limit_counts_characters_after_line_endings_are_mended() {
        assert!(Document::vacancy("é\r\n".repeat(25_000)).is_ok());
        assert!(matches!(Document::vacancy("é".repeat(50_001)), Err(Cause::TooLong)));
    }
}
