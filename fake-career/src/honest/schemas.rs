//! The fake's own schemas, derived from its types when one is asked for.

use career_matrix::{Catalog, Release, Schema};
use schemars::{SchemaGenerator, generate::SchemaSettings};
use serde_json::json;

use super::{discovery, job, refusal::Refusal, resume, review};

pub(super) fn title(schema: &Schema) -> String {
    format!("The fake Core's {}", schema.id)
}

pub(super) fn export(release: &Release, schema: &Schema) -> schemars::Schema {
    derive(release, schema, "/$defs")
}

pub(super) fn bundle(release: &Release, schema: &Schema) -> schemars::Schema {
    derive(release, schema, "/$defs/careerSchemaBundle/$defs")
}

fn derive(release: &Release, schema: &Schema, definitions: &'static str) -> schemars::Schema {
    let mut settings = SchemaSettings::draft2020_12();
    settings.definitions_path = definitions.into();
    let mut root = generate(settings, &schema.id);
    root.insert("$id".into(), format!("https://fake-career.invalid/{}", schema.file_name).into());
    root.insert("title".into(), title(schema).into());
    if let Some(version) = root.pointer_mut("/properties/schema_version") {
        *version = json!({ "const": schema.id });
    }
    if let Some(code) = root.pointer_mut("/properties/code") {
        *code = json!({ "enum": release.error_codes });
    }
    root
}

fn generate(settings: SchemaSettings, id: &str) -> schemars::Schema {
    macro_rules! read {
        ($type:ty) => {
            SchemaGenerator::new(settings).into_root_schema_for::<$type>()
        };
    }
    macro_rules! written {
        ($type:ty) => {
            SchemaGenerator::new(settings.for_serialize()).into_root_schema_for::<$type>()
        };
    }
    match id {
        "career.capabilities.v1" => written!(discovery::Capabilities<'_>),
        "career.error.v1" => written!(Refusal),
        "career.operation_catalog.v1" => written!(Catalog),
        "career.schema_catalog.v1" => written!(discovery::SchemaList<'_>),
        "career.job_input.v1" => read!(job::Job),
        "career.job_match.v1" => written!(job::Match),
        "career.job_match_input.v1" => read!(job::MatchInput),
        "career.job_normalization.v1" => written!(job::Normalization),
        "career.resume_analysis.v1" => written!(resume::Analysis),
        "career.resume_enrichment_input.v1" => read!(resume::EnrichmentInput),
        "career.resume_enrichment_proposal.v1" => read!(resume::EnrichmentProposal),
        "career.resume_enrichment_result.v1" => written!(resume::Enrichment),
        "career.resume_evaluation.v1" => written!(resume::Evaluation),
        "career.resume_input.v1" => read!(resume::Resume),
        "career.resume_normalization.v1" => written!(resume::Normalization),
        "career.resume_analysis_replacement_proposal.v1" => read!(review::Replacements),
        "career.resume_analysis_replacement_review.v1" => written!(review::ReplacementReview),
        "career.resume_analysis_replacement_review_input.v1" => {
            read!(review::AdviceInput<review::Replacements>)
        }
        "career.resume_analysis_suggestion_proposal.v1" => read!(review::Suggestions),
        "career.resume_analysis_suggestion_review.v1" => written!(review::SuggestionReview),
        "career.resume_analysis_suggestion_review_input.v1" => {
            read!(review::AdviceInput<review::Suggestions>)
        }
        "career.resume_variant.v1" => written!(review::Variant),
        "career.resume_variant_materialization_input.v1" => read!(review::MaterializationInput),
        "career.resume_variant_proposal.v1" => read!(review::Changes),
        "career.resume_variant_review.v1" => written!(review::VariantReview),
        "career.resume_variant_review_input.v1" => read!(review::VariantInput),
        _ => schemars::json_schema!({ "$schema": settings.meta_schema, "type": "object" }),
    }
}
