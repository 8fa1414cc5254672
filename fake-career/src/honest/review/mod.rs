//! The operations that judge proposed edits. A bad edit is set aside with a reason and does not fail
//! the call.

mod advice;
mod change;
mod replacements;
mod sieve;
mod suggestions;
mod variant;

pub(super) use self::{
    advice::AdviceInput,
    change::Changes,
    replacements::{ReplacementReview, Replacements, replacements},
    suggestions::{SuggestionReview, Suggestions, suggestions},
    variant::{MaterializationInput, Variant, VariantInput, VariantReview, materialize, variant},
};

const AUTHORITY: &str = "assisted_non_authoritative";
