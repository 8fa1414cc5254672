//! What is shown of Core's results.
//!
//! A result is kept as the text that Core wrote, and never as a tree, which would take several
//! times the memory. Each view reads the members that it needs and steps over the rest.

mod assisted;
mod detail;
mod scored;

use career_adapter::Operation;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;

pub(crate) use assisted::VariantReview;
use assisted::{ReplacementReview, SuggestionReview, Variant};
pub(crate) use detail::Detail;
pub(crate) use scored::{Analysis, Match};
#[cfg(feature = "cli")]
pub(crate) use scored::{Certainty, Confidence};

use crate::{Refusal, handle::Kind};

/// The members of one kind of result that are worth a model's context.
pub(crate) trait Projection: DeserializeOwned {
    const SCHEMA: &str;
    const AUTHORITY: Option<Authority>;
}

/// The label on whatever a model helped to write.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Authority {
    AssistedNonAuthoritative,
}

/// A projection, with what no view may leave out.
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
pub(crate) enum Any {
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
        let Head { schema_version, authority, warnings } = read(json)?;
        if schema_version != P::SCHEMA || authority != P::AUTHORITY {
            return Err(Refusal::ResultInvalid);
        }
        Ok(Self { result_schema: P::SCHEMA, authority, body: read(json)?, warnings })
    }
}

impl Summary<Any> {
    pub(crate) fn of(operation: &Operation, json: &str) -> Result<Self, Refusal> {
        match operation {
            Operation::ResumeAnalyze => Self::wrap(json, Any::Analysis),
            Operation::JobMatch => Self::wrap(json, Any::Match),
            Operation::ResumeSuggestionsReview => Self::wrap(json, Any::SuggestionReview),
            Operation::ResumeReplacementsReview => Self::wrap(json, Any::ReplacementReview),
            Operation::ResumeVariantReview => Self::wrap(json, Any::VariantReview),
            Operation::ResumeVariantMaterialize => Self::wrap(json, Any::Variant),
            _ => Err(Refusal::ResultInvalid),
        }
    }

    fn wrap<P: Projection>(json: &str, any: fn(P) -> Any) -> Result<Self, Refusal> {
        let Summary { result_schema, authority, body, warnings } = Summary::read(json)?;
        Ok(Self { result_schema, authority, body: any(body), warnings })
    }

    /// The kind of handle that the result gets.
    pub(crate) fn kind(&self) -> Kind {
        match self.body {
            Any::Analysis(_) | Any::Match(_) => Kind::Result,
            Any::SuggestionReview(_) | Any::ReplacementReview(_) | Any::VariantReview(_) => {
                Kind::Review
            }
            Any::Variant(_) => Kind::Variant,
        }
    }
}

/// The parser's own error is dropped, because it may quote the result.
pub(crate) fn read<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Refusal> {
    serde_json::from_str(json).map_err(|_| Refusal::ResultInvalid)
}
