use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Map, Value};

use crate::arguments::{Arguments, raw};

/// A tool that a host can offer to its model, and answer with [`Session::call`].
///
/// [`Session::call`]: crate::Session::call
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// `career_run`, which is all that a model normally needs.
    Run,
    /// `career_core_discover`
    Discover,
    /// `career_core_resume`
    Resume,
    /// `career_core_job`
    Job,
}

impl Tool {
    /// `career_run` and the three raw tools.
    pub const ALL: &[Self] = &[Self::Run, Self::Discover, Self::Resume, Self::Job];

    /// What the model calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Run => "career_run",
            Self::Discover => "career_core_discover",
            Self::Resume => "career_core_resume",
            Self::Job => "career_core_job",
        }
    }

    /// What the model is told about it.
    pub fn description(self) -> &'static str {
        match self {
            Self::Run => {
                "Score and tailor the user's resumes with Career Core, a local deterministic \
                 program. Begin with context, which lists resume handles or asks for consent; only \
                 the user can give that. analyze, match and the three reviews take a resume \
                 handle. materialize takes the handle of a variant-review, and the changes that \
                 the user chose. detail reads one section of any earlier result. Pass on every \
                 warning, and never present assisted_non_authoritative content as verified."
            }
            Self::Discover => "Read Career Core's capabilities, operations and JSON Schemas.",
            Self::Resume => {
                "Run one of Career Core's resume operations on a document that you supply. Read \
                 its input schema with career_core_discover first."
            }
            Self::Job => {
                "Run one of Career Core's job operations on a document that you supply. Read its \
                 input schema with career_core_discover first."
            }
        }
    }

    /// The JSON Schema of its arguments. It has no references, which some providers refuse.
    pub fn input_schema(self) -> Map<String, Value> {
        match self {
            Self::Run => schema::<Arguments>(),
            Self::Discover => schema::<raw::Discovery>(),
            Self::Resume => schema::<raw::WithDocument<raw::ResumeOperation>>(),
            Self::Job => schema::<raw::WithDocument<raw::JobOperation>>(),
        }
    }
}

fn schema<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    // Clients warn of formats such as `uint32`, which JSON Schema does not define.
    let settings = settings.with_transform(RecursiveTransform(|schema: &mut Schema| {
        schema.remove("format");
    }));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    // It would be the name of a Rust type.
    schema.remove("title");
    std::mem::take(schema.ensure_object())
}
