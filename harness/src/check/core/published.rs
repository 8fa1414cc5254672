//! What a Core says about itself: its catalog, its list of schemas, and the schemas.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use career_cases::core::Call;
use career_matrix::{Operation, Schema};
use jsonschema::{ValidationError, Validator, draft202012};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::sync::OnceCell;

use super::{Core, Judged, Reply, excerpt, miss};

pub(crate) const ERROR_SCHEMA: &str = "career.error.v1";

/// The output schema of the operations that print a schema.
pub(super) const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

/// Each bundle, fetched and compiled once.
#[derive(Default)]
pub(super) struct Validators(Mutex<HashMap<String, Arc<Compiled>>>);

type Compiled = OnceCell<Judged<Arc<Validator>>>;

impl Core {
    /// The result of an operation that takes no document. Anything else misses `requirement`.
    pub(crate) async fn discover<T: DeserializeOwned>(
        &self,
        operation: Operation,
        schema_id: Option<&str>,
        requirement: &str,
    ) -> Judged<T> {
        let subject = format!("{operation} {}", schema_id.unwrap_or_default());
        let call = Call { schema_id: schema_id.map(String::from), ..Call::of(operation) };
        let found = self.ask(&call).await.and_then(|reply| match reply {
            Reply::Result(result) => serde_json::from_value(result).map_err(|error| {
                miss(requirement, "the usual members", excerpt(error.to_string()))
            }),
            other => Err(miss(requirement, "a result", other.describe())),
        });
        found.map_err(|halt| halt.about(subject.trim_end()))
    }

    pub(crate) async fn listed_schemas(&self) -> Judged<Vec<Schema>> {
        #[derive(Deserialize)]
        struct List {
            schemas: Vec<Listed>,
        }
        #[derive(Deserialize)]
        struct Listed {
            id: String,
            file_name: String,
        }
        let List { schemas } = self.discover(Operation::SchemaList, None, "COR-1").await?;
        Ok(schemas.into_iter().map(|Listed { id, file_name }| Schema { id, file_name }).collect())
    }

    pub(crate) async fn error_codes(&self) -> Judged<Vec<String>> {
        let schema: Value =
            self.discover(Operation::SchemaExport, Some(ERROR_SCHEMA), "COR-2").await?;
        Vec::deserialize(&schema["properties"]["code"]["enum"])
            .map_err(|_| miss("COR-1", format!("an enum of codes in {ERROR_SCHEMA}"), "none"))
    }

    /// Requires `value` to be valid under the schema that this Core publishes as `id`.
    pub(super) async fn validate(&self, value: &Value, id: &str, requirement: &str) -> Judged {
        let (requirement, verdict) = match id {
            DRAFT => ("COR-2", draft202012::meta::validate(value)),
            _ => (requirement, self.validator(id).await?.validate(value)),
        };
        verdict.map_err(|error| {
            miss(requirement, format!("a value valid under {id}"), explain(&error))
        })
    }

    pub(super) async fn validator(&self, id: &str) -> Judged<Arc<Validator>> {
        let cell = {
            let mut cells = self.shared.validators.0.lock().unwrap_or_else(PoisonError::into_inner);
            cells.entry(id.to_owned()).or_default().clone()
        };
        let compile = async || {
            let bundle = self.discover(Operation::SchemaBundle, Some(id), "COR-2").await?;
            // jsonschema is built without the means to fetch, so a remote reference fails here.
            let validator = draft202012::new(&bundle).map(Arc::new);
            validator
                .map_err(|error| miss("COR-2", format!("a valid bundle of {id}"), explain(&error)))
        };
        cell.get_or_init(compile).await.clone()
    }
}

fn explain(error: &ValidationError<'_>) -> String {
    format!(
        "at {}, {}",
        excerpt(error.instance_path().as_str()),
        excerpt(error.masked().to_string())
    )
}
