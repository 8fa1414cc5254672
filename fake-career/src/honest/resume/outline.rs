//! An [`Outline`] is all that the fake reads from a resume, which is lines under headings.

use schemars::JsonSchema;
use serde::Serialize;

use crate::honest::{
    report::{Confidence, FieldStatus},
    source::{Line, lines},
};

const DEGREES: [&str; 6] = ["Bachelor", "Master", "Doctor", "BSc", "MSc", "PhD"];

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(in crate::honest) enum Section {
    Summary,
    Experience,
    Education,
    Skills,
    Projects,
    Certifications,
}

impl Section {
    /// Those that every resume is expected to have.
    pub(super) const EXPECTED: [Self; 4] =
        [Self::Summary, Self::Experience, Self::Education, Self::Skills];

    pub(super) fn all() -> impl Iterator<Item = Self> {
        Self::EXPECTED.into_iter().chain([Self::Projects, Self::Certifications])
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Summary => "summary",
            Self::Experience => "experience",
            Self::Education => "education",
            Self::Skills => "skills",
            Self::Projects => "projects",
            Self::Certifications => "certifications",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Presence {
    DetectedWithContent,
    DetectedWithoutContent,
    NotDetected,
}

#[derive(Default)]
pub(in crate::honest) struct Outline<'a> {
    /// The lines above the first heading.
    pub(super) top: Vec<Line<'a>>,
    headings: [Option<Line<'a>>; 6],
    bodies: [Vec<Line<'a>>; 6],
}

impl<'a> Outline<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let mut outline = Self::default();
        let mut current = None;
        for line in lines(text) {
            if let Some(section) = Section::all().find(|one| line.is_heading(&[one.name()])) {
                outline.headings[section as usize].get_or_insert(line);
                current = Some(section);
            } else if let Some(section) = current {
                outline.bodies[section as usize].push(line);
            } else {
                outline.top.push(line);
            }
        }
        if !outline.has(Section::Education) {
            let names_degree = |line: &Line<'_>| DEGREES.iter().any(|d| line.text.starts_with(d));
            outline.bodies[Section::Education as usize].extend(lines(text).find(names_degree));
        }
        outline
    }

    pub(super) fn heading(&self, section: Section) -> Option<Line<'a>> {
        self.headings[section as usize]
    }

    pub(super) fn body(&self, section: Section) -> &[Line<'a>] {
        &self.bodies[section as usize]
    }

    pub(in crate::honest) fn has(&self, section: Section) -> bool {
        !self.body(section).is_empty()
    }

    pub(super) fn presence(&self, section: Section) -> Presence {
        match self.heading(section) {
            Some(_) if self.has(section) => Presence::DetectedWithContent,
            Some(_) => Presence::DetectedWithoutContent,
            None => Presence::NotDetected,
        }
    }

    pub(super) fn email(&self) -> Option<Line<'a>> {
        self.top.iter().copied().find(|line| line.text.contains('@'))
    }

    pub(super) fn phone(&self) -> Option<Line<'a>> {
        self.top.iter().copied().find(|line| line.text.starts_with('+'))
    }

    pub(super) fn bullets(&self) -> impl Iterator<Item = Line<'a>> {
        self.body(Section::Experience).iter().copied().filter(|line| line.text.starts_with('-'))
    }

    pub(in crate::honest) fn skills(&self) -> impl Iterator<Item = Line<'a>> {
        self.body(Section::Skills).iter().flat_map(|line| line.entries())
    }

    pub(super) fn missing(&self) -> Vec<Section> {
        Section::EXPECTED.into_iter().filter(|&section| !self.has(section)).collect()
    }

    /// Whether at most one of the expected sections was found.
    pub(super) fn is_sparse(&self) -> bool {
        self.missing().len() + 1 >= Section::EXPECTED.len()
    }

    /// Whether the contact lines, and each of `sections`, were found.
    pub(super) fn statuses(&self, sections: impl IntoIterator<Item = Section>) -> Vec<FieldStatus> {
        let sections = sections.into_iter().map(|section| (section.name(), self.has(section)));
        [("contact", !self.top.is_empty())].into_iter().chain(sections).map(Into::into).collect()
    }

    pub(in crate::honest) fn confidence(&self) -> Confidence {
        let signals = [
            ("extraction_quality", 20, !self.is_sparse()),
            ("section_coverage", 20, self.missing().is_empty()),
            ("contact_completeness", 20, self.email().is_some()),
            ("experience_completeness", 20, self.has(Section::Experience)),
            ("skills_completeness", 20, self.has(Section::Skills)),
        ];
        Confidence::new(self.is_sparse(), &signals)
    }
}
