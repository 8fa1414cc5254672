//! Core's eighteen checks, each reduced to one plain test.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Outline, Section};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(in crate::honest) enum Category {
    FormatAts,
    ContentStrength,
    ExperienceImpact,
    SkillsCoverage,
    Presentation,
    Completeness,
}

impl Category {
    pub(super) const WEIGHTS: [(Self, usize); 6] = [
        (Self::FormatAts, 20),
        (Self::ContentStrength, 25),
        (Self::ExperienceImpact, 20),
        (Self::SkillsCoverage, 15),
        (Self::Presentation, 10),
        (Self::Completeness, 10),
    ];
}

macro_rules! checks {
    ($outline:ident; $($id:ident in $category:ident: $passes:expr,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        #[schemars(inline)]
        pub(in crate::honest) enum CheckId {
            $($id,)*
        }

        impl CheckId {
            pub(super) const ALL: &[Self] = &[$(Self::$id,)*];

            pub(in crate::honest) fn category(self) -> Category {
                match self {
                    $(Self::$id => Category::$category,)*
                }
            }

            pub(super) fn passes(self, $outline: &Outline<'_>) -> bool {
                match self {
                    $(Self::$id => $passes,)*
                }
            }
        }
    };
}

checks! {
    resume;
    ContactEmailPresent in Completeness: resume.email().is_some(),
    ContactNamePresent in Completeness: !resume.top.is_empty(),
    ContactPhoneOrLinkPresent in Completeness: resume.phone().is_some(),
    SummaryPresent in ContentStrength: resume.has(Section::Summary),
    ExperienceSectionPresent in Completeness: resume.has(Section::Experience),
    EducationSectionPresent in Completeness: resume.has(Section::Education),
    SkillsSectionPresent in SkillsCoverage: resume.has(Section::Skills),
    ExperienceBulletsPresent in ExperienceImpact: resume.bullets().count() >= 1,
    ExperienceBulletLengthQuality in ExperienceImpact: resume.bullets().any(|b| b.text.len() > 60),
    ExperienceDateRangesPresent in Presentation: resume.has(Section::Experience),
    ExperienceChronologyConsistency in Presentation: resume.has(Section::Experience),
    MeasurableImpactInBullets in ExperienceImpact:
        resume.bullets().filter(|bullet| bullet.text.contains(char::is_numeric)).count() >= 2,
    SkillsCountQuality in SkillsCoverage: resume.skills().count() >= 8,
    WeakPhrasingPenalty in ContentStrength: true,
    KeywordRepetitionPenalty in Presentation: true,
    AtsSectionHeaderClarity in FormatAts: resume.missing().is_empty(),
    AtsLineDensity in FormatAts: true,
    ParseQualityProxy in FormatAts: !resume.is_sparse(),
}

impl CheckId {
    pub(super) fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// What to do when this check fails.
    pub(in crate::honest) fn action(self) -> String {
        format!("Work on {}.", self.name())
    }
}
