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
                "Score and tailor the user's resumes. Begin with context. Commands, with handle \
                 and payload:\n\
                 consent \"approve\"|\"decline\": only the user's answer\n\
                 vacancy {text}\n\
                 read resume|\"vacancy:current\": numbered lines\n\
                 analyze, match resume\n\
                 suggestion-review resume {suggestions:[{basis_check_id,start_line,end_line,\
                 source_target,source_evidence:[],suggestion}]}\n\
                 replacement-review resume {replacements}: the same, with proposed_replacement\n\
                 variant-review resume {changes:[{section,start_line,end_line,original_text,\
                 proposed_text,resume_evidence:[],vacancy_evidence:[]}]}\n\
                 materialize review {selected_change_ids} that the user chose\n\
                 save variant {name?}\n\
                 detail result {section:checks|evidence|changes|document|raw,item?,part?}\n\
                 Pass on every warning."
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

    /// The JSON Schema of its arguments. It has no references, lists of types or `anyOf`, which
    /// some hosts refuse.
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
    let settings = settings.with_transform(RecursiveTransform(|schema: &mut Schema| {
        // A member that may be null may also be left out, which is all that the schema need say.
        if let Some(Value::Array(types)) = schema.get("type") {
            schema.insert("type".into(), types[0].clone());
        }
    }));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    // It would be the name of a Rust type.
    schema.remove("title");
    std::mem::take(schema.ensure_object())
}
