//! The results that hold text written by a model: the three reviews and a variant.

use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};
use serde_json::value::RawValue;

use super::{
    discard::Discarded,
    projection::{Authority, Projection},
};
use crate::Edit;

const ASSISTED: Option<Authority> = Some(Authority::AssistedNonAuthoritative);

#[derive(Serialize, Deserialize)]
pub(crate) struct SuggestionReview {
    suggestions: Vec<Box<RawValue>>,
    pub(super) discarded_suggestions: Vec<Discarded>,
}

impl Projection for SuggestionReview {
    const SCHEMA: &str = "career.resume_analysis_suggestion_review.v1";
    const AUTHORITY: Option<Authority> = ASSISTED;
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ReplacementReview {
    replacements: Vec<Box<RawValue>>,
    pub(super) discarded_replacements: Vec<Discarded>,
}

impl Projection for ReplacementReview {
    const SCHEMA: &str = "career.resume_analysis_replacement_review.v1";
    const AUTHORITY: Option<Authority> = ASSISTED;
}

#[derive(Deserialize)]
pub(crate) struct VariantReview {
    changes: Vec<ChangeLocation>,
    pub(super) discarded_changes: Vec<Discarded>,
}

impl Projection for VariantReview {
    const SCHEMA: &str = "career.resume_variant_review.v1";
    const AUTHORITY: Option<Authority> = ASSISTED;
}

impl VariantReview {
    pub(crate) fn retains(&self, id: &str) -> bool {
        self.changes.iter().any(|change| change.change_id == id)
    }
}

impl Serialize for VariantReview {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let guidance = "For a change's text, run detail with section changes and its id as item.";
        let mut review = serializer.serialize_struct("VariantReview", 4)?;
        review.serialize_field("retained_change_count", &self.changes.len())?;
        review.serialize_field("changes", &self.changes)?;
        review.serialize_field("discarded_changes", &self.discarded_changes)?;
        review.serialize_field("detail_guidance", guidance)?;
        review.end()
    }
}

#[derive(Deserialize)]
pub(crate) struct Variant {
    selected_changes: Vec<ChangeLocation>,
    #[serde(skip)]
    pub(super) layout_note: Option<&'static str>,
}

impl Projection for Variant {
    const SCHEMA: &str = "career.resume_variant.v1";
    const AUTHORITY: Option<Authority> = ASSISTED;
}

impl Serialize for Variant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let guidance =
            "For the new text, run detail with section document. To write it to a file, run save.";
        let mut variant = serializer.serialize_struct("Variant", 4)?;
        variant.serialize_field("selected_change_count", &self.selected_changes.len())?;
        variant.serialize_field("selected_changes", &self.selected_changes)?;
        if let Some(note) = self.layout_note {
            variant.serialize_field("layout_note", note)?;
        }
        variant.serialize_field("detail_guidance", guidance)?;
        variant.end()
    }
}

/// Where a change is, without its text.
#[derive(Serialize, Deserialize)]
struct ChangeLocation {
    change_id: String,
    section: String,
    start_line: u32,
    end_line: u32,
}

/// The new text in a variant's result.
#[derive(Deserialize)]
pub(crate) struct VariantText {
    pub(crate) assisted_resume_text: String,
    pub(crate) selected_changes: Vec<Edit>,
}
