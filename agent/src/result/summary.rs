use career_adapter::Operation;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    assisted::{ReplacementReview, SuggestionReview, Variant, VariantReview},
    discard::ProposedEdit,
    projection::{Authority, Projection, parse_result_part},
    scored::{Analysis, Match},
};
use crate::{Refusal, handle::Kind};

/// A projection of a result, with the warnings and the label that must always come with it.
#[derive(Serialize)]
pub(crate) struct Summary<P> {
    result_schema: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    authority: Option<Authority>,
    #[serde(flatten)]
    pub(crate) body: P,
    pub(crate) warnings: Vec<Box<RawValue>>,
}

/// The projection of whichever operation was run.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum AnyProjection {
    Analysis(Analysis),
    Match(Match),
    SuggestionReview(SuggestionReview),
    ReplacementReview(ReplacementReview),
    VariantReview(VariantReview),
    Variant(Variant),
}

impl<P: Projection> Summary<P> {
    pub(crate) fn read(json: &str) -> Result<Self, Refusal> {
        #[derive(Deserialize)]
        struct Head {
            schema_version: String,
            authority: Option<Authority>,
            warnings: Vec<Box<RawValue>>,
        }
        let Head { schema_version, authority, warnings } = parse_result_part(json)?;
        if schema_version != P::SCHEMA || authority != P::AUTHORITY {
            return Err(Refusal::ResultInvalid);
        }
        Ok(Self { result_schema: P::SCHEMA, authority, body: parse_result_part(json)?, warnings })
    }
}

impl Summary<AnyProjection> {
    pub(crate) fn of(operation: &Operation, json: &str) -> Result<Self, Refusal> {
        match operation {
            Operation::ResumeAnalyze => Self::wrap(json, AnyProjection::Analysis),
            Operation::JobMatch => Self::wrap(json, AnyProjection::Match),
            Operation::ResumeSuggestionsReview => Self::wrap(json, AnyProjection::SuggestionReview),
            Operation::ResumeReplacementsReview => {
                Self::wrap(json, AnyProjection::ReplacementReview)
            }
            Operation::ResumeVariantReview => Self::wrap(json, AnyProjection::VariantReview),
            Operation::ResumeVariantMaterialize => Self::wrap(json, AnyProjection::Variant),
            _ => Err(Refusal::ResultInvalid),
        }
    }

    fn wrap<P: Projection>(json: &str, any: fn(P) -> AnyProjection) -> Result<Self, Refusal> {
        let Summary { result_schema, authority, body, warnings } = Summary::read(json)?;
        Ok(Self { result_schema, authority, body: any(body), warnings })
    }

    /// Adds to each discarded edit of a review which of its lines or quotes was wrong.
    pub(crate) fn explain_discards(&mut self, proposed: &[ProposedEdit]) {
        let discarded = match &mut self.body {
            AnyProjection::SuggestionReview(review) => &mut review.discarded_suggestions,
            AnyProjection::ReplacementReview(review) => &mut review.discarded_replacements,
            AnyProjection::VariantReview(review) => &mut review.discarded_changes,
            _ => return,
        };
        discarded.iter_mut().for_each(|discarded| discarded.explain(proposed));
    }

    /// Adds to a variant what the user should know about its original's layout.
    pub(crate) fn note_layout(&mut self, note: Option<&'static str>) {
        if let AnyProjection::Variant(variant) = &mut self.body {
            variant.layout_note = note;
        }
    }

    /// The kind of handle that the result gets.
    pub(crate) fn kind(&self) -> Kind {
        match self.body {
            AnyProjection::Analysis(_) | AnyProjection::Match(_) => Kind::Result,
            AnyProjection::SuggestionReview(_)
            | AnyProjection::ReplacementReview(_)
            | AnyProjection::VariantReview(_) => Kind::Review,
            AnyProjection::Variant(_) => Kind::Variant,
        }
    }
}
