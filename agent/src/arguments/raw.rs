//! The raw tools' arguments. Each becomes one request to Core, under the raw limits.

use career_adapter::{Error, ErrorCode, Mode, Operation, Request};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::object::from_object;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Discovery {
    operation: DiscoveryOperation,
    /// Only for schema-export and schema-bundle: an id from schema-list.
    schema_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WithDocument<O> {
    operation: O,
    /// One JSON object under the operation's input schema, as a string.
    input_json: String,
}

/// An enum of the words that a tool takes, and the operation that each stands for.
macro_rules! operations {
    ($name:ident { $($word:ident => $operation:ident,)* }) => {
        #[derive(Deserialize, JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        pub(crate) enum $name { $($word,)* }

        impl From<$name> for Operation {
            fn from(word: $name) -> Self {
                match word { $($name::$word => Self::$operation,)* }
            }
        }
    };
}

operations!(DiscoveryOperation {
    Capabilities => CoreCapabilities,
    Operations => CoreOperations,
    SchemaList => SchemaList,
    SchemaExport => SchemaExport,
    SchemaBundle => SchemaBundle,
});

operations!(ResumeOperation {
    Evaluate => ResumeEvaluate,
    Analyze => ResumeAnalyze,
    AnalysisSuggestionsReview => ResumeSuggestionsReview,
    AnalysisReplacementsReview => ResumeReplacementsReview,
    Normalize => ResumeNormalize,
    Enrich => ResumeEnrich,
    VariantReview => ResumeVariantReview,
    VariantMaterialize => ResumeVariantMaterialize,
});

operations!(JobOperation {
    Normalize => JobNormalize,
    Match => JobMatch,
});

pub(crate) fn parse_discover_arguments(arguments: Value) -> Result<Request, Error> {
    let Discovery { operation, schema_id } = parse(arguments)?;
    Ok(Request::from_parts(operation.into(), None, schema_id)?.mode(Mode::Raw))
}

pub(crate) fn parse_resume_arguments(arguments: Value) -> Result<Request, Error> {
    parse::<WithDocument<ResumeOperation>>(arguments)?.request()
}

pub(crate) fn parse_job_arguments(arguments: Value) -> Result<Request, Error> {
    parse::<WithDocument<JobOperation>>(arguments)?.request()
}

impl<O: Into<Operation>> WithDocument<O> {
    fn request(self) -> Result<Request, Error> {
        Ok(Request::document(self.operation.into(), self.input_json)?.mode(Mode::Raw))
    }
}

fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T, Error> {
    let message = "Pass an object with exactly the members and operations of the tool's schema.";
    from_object(arguments).ok_or(ErrorCode::InvalidRequest.because(message))
}
