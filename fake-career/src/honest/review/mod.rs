//! The operations that judge proposed edits. A bad edit is discarded with a reason and does not fail
//! the call.

mod advice;
mod proposed_change;
mod replacements;
mod screening;
mod suggestions;
mod variant;

pub(super) use self::{
    advice::AdviceInput,
    proposed_change::Changes,
    replacements::{ReplacementReview, Replacements, replacements},
    suggestions::{SuggestionReview, Suggestions, suggestions},
    variant::{MaterializationInput, Variant, VariantInput, VariantReview, materialize, variant},
};

const AUTHORITY: &str = "assisted_non_authoritative";
