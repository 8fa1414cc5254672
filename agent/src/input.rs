//! An [`Input`] is an operation with the document that is sent to Core for it.

use career_adapter::{Error, Operation, Request};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::{
    Document,
    arguments::payload::{Changes, Replacements, Selection, Suggestions},
};

/// The policies that this crate's projections were written for. Core refuses if its own differ.
const ANALYSIS_POLICY: &str = "resume_analysis_v1";
const REVIEW_POLICY: &str = "resume_variant_review_v1";

/// An operation with its document.
pub(crate) struct Input {
    pub(crate) operation: Operation,
    pub(crate) json: Box<RawValue>,
}

#[derive(Serialize)]
#[serde(tag = "schema_version")]
enum CoreDocument<'a> {
    #[serde(rename = "career.resume_input.v1")]
    Resume { text: &'a str, metadata: Metadata<'a> },
    #[serde(rename = "career.job_input.v1")]
    Job { text: &'a str, metadata: Metadata<'a> },
    #[serde(rename = "career.job_match_input.v1")]
    Match { resume: &'a Self, job: &'a Self },
    #[serde(rename = "career.resume_analysis_suggestion_review_input.v1")]
    SuggestionReview {
        expected_analysis_policy_version: &'a str,
        resume: &'a Self,
        proposal: &'a Self,
    },
    #[serde(rename = "career.resume_analysis_replacement_review_input.v1")]
    ReplacementReview {
        expected_analysis_policy_version: &'a str,
        resume: &'a Self,
        proposal: &'a Self,
    },
    #[serde(rename = "career.resume_variant_review_input.v1")]
    VariantReview { resume: &'a Self, vacancy: &'a Self, proposal: &'a Self },
    #[serde(rename = "career.resume_variant_materialization_input.v1")]
    Materialization {
        expected_review_policy_version: &'a str,
        review_input: &'a RawValue,
        selected_change_ids: &'a [String],
    },
    #[serde(rename = "career.resume_analysis_suggestion_proposal.v1")]
    Suggestions(&'a Suggestions),
    #[serde(rename = "career.resume_analysis_replacement_proposal.v1")]
    Replacements(&'a Replacements),
    #[serde(rename = "career.resume_variant_proposal.v1")]
    Changes(&'a Changes),
}

#[derive(Serialize)]
struct Metadata<'a> {
    document_id: &'a str,
}

impl<'a> CoreDocument<'a> {
    fn resume(Document { text, id, .. }: &'a Document) -> Self {
        Self::Resume { text, metadata: Metadata { document_id: id } }
    }

    fn job(Document { text, id, .. }: &'a Document) -> Self {
        Self::Job { text, metadata: Metadata { document_id: id } }
    }

    fn sent_to(&self, operation: Operation) -> Input {
        let json = serde_json::value::to_raw_value(self).expect("every key is a string");
        Input { operation, json }
    }
}

impl Input {
    pub(crate) fn analysis(resume: &Document) -> Self {
        CoreDocument::resume(resume).sent_to(Operation::ResumeAnalyze)
    }

    pub(crate) fn normalization(vacancy: &Document) -> Self {
        CoreDocument::job(vacancy).sent_to(Operation::JobNormalize)
    }

    pub(crate) fn job_match(resume: &Document, vacancy: &Document) -> Self {
        CoreDocument::Match {
            resume: &CoreDocument::resume(resume),
            job: &CoreDocument::job(vacancy),
        }
        .sent_to(Operation::JobMatch)
    }

    pub(crate) fn suggestion_review(resume: &Document, proposal: &Suggestions) -> Self {
        CoreDocument::SuggestionReview {
            expected_analysis_policy_version: ANALYSIS_POLICY,
            resume: &CoreDocument::resume(resume),
            proposal: &CoreDocument::Suggestions(proposal),
        }
        .sent_to(Operation::ResumeSuggestionsReview)
    }

    pub(crate) fn replacement_review(resume: &Document, proposal: &Replacements) -> Self {
        CoreDocument::ReplacementReview {
            expected_analysis_policy_version: ANALYSIS_POLICY,
            resume: &CoreDocument::resume(resume),
            proposal: &CoreDocument::Replacements(proposal),
        }
        .sent_to(Operation::ResumeReplacementsReview)
    }

    pub(crate) fn variant_review(resume: &Document, vacancy: &Document, changes: &Changes) -> Self {
        CoreDocument::VariantReview {
            resume: &CoreDocument::resume(resume),
            vacancy: &CoreDocument::job(vacancy),
            proposal: &CoreDocument::Changes(changes),
        }
        .sent_to(Operation::ResumeVariantReview)
    }

    pub(crate) fn materialization(review_input: &RawValue, selection: &Selection) -> Self {
        CoreDocument::Materialization {
            expected_review_policy_version: REVIEW_POLICY,
            review_input,
            selected_change_ids: &selection.selected_change_ids,
        }
        .sent_to(Operation::ResumeVariantMaterialize)
    }

    pub(crate) fn request(&self) -> Result<Request, Error> {
        Request::document(self.operation.clone(), self.json.get())
    }
}
