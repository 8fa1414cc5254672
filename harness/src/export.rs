//! The suite as plain files, for a runner or an editor that is not ours.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use career_cases::{Body, Case, Requirement, Suite};
use career_matrix::Release;
use schemars::{JsonSchema, Schema, generate::SchemaSettings, schema_for};
use serde::Serialize;
use serde_json::Value;

use crate::{
    gate::Gate,
    model::Report,
    protocol::{self, Feature},
    run::known_failures,
    text::pretty_json,
};

const FORMAT: u32 = 1;
const CASES_SCHEMA: &str = "cases.schema.json";

/// Every case, with its file's defaults and its variant filled in.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Cases")]
struct Export<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    /// The version of this format.
    format: u32,
    /// The SHA-256 of the case files, as a report gives it.
    suite: String,
    /// What the cases cover.
    requirements: &'static [Requirement],
    /// By operation, the document of a call that gives none.
    samples: BTreeMap<String, &'static str>,
    /// By case, the features that an adapter needs for it, if any.
    needs: BTreeMap<&'a str, BTreeSet<Feature>>,
    /// In the order of their ids.
    cases: Vec<&'a Case>,
}

/// Each file's name and text.
pub(crate) fn files(suite: &Suite) -> Result<Vec<(String, String)>> {
    let releases = Release::known_versions();
    let releases: Vec<Release> = releases.iter().filter_map(Release::known).collect();
    let operations = releases.iter().flat_map(|release| &release.operations);
    let export = Export {
        schema: CASES_SCHEMA,
        format: FORMAT,
        suite: suite.digest(),
        requirements: Requirement::all(),
        samples: operations
            .filter_map(|it| {
                Some((it.operation_id.to_string(), career_cases::sample(&it.operation_id)?))
            })
            .collect(),
        needs: suite
            .cases()
            .filter_map(|case| Some((&*case.id, required_features(case)?)))
            .collect(),
        cases: suite.cases().collect(),
    };
    let mut files = vec![
        file("cases.json", &export)?,
        file(CASES_SCHEMA, &cases_schema())?,
        file("case-file.schema.json", &career_cases::file_schema())?,
        file("known-failures.schema.json", &known_failures::schema())?,
        file("protocol.schema.json", &protocol::schema())?,
        file("report.schema.json", &schema_for!(Report))?,
        file("gate.schema.json", &schema_for!(Gate))?,
    ];
    for release in &releases {
        files.push(file(&format!("releases/{}.json", release.version), release)?);
    }
    Ok(files)
}

fn cases_schema() -> Schema {
    let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut schema = generator.into_root_schema_for::<Export<'_>>();
    // A body shares its object with the header, so unknown keys can only be refused for both at once.
    let bodies =
        schema.as_value()["$defs"]["Case"]["anyOf"].as_array().cloned().unwrap_or_default();
    for reference in bodies.iter().filter_map(|body| body["$ref"].as_str()) {
        if let Some(body) = schema.pointer_mut(reference).and_then(Value::as_object_mut) {
            body.remove("additionalProperties");
        }
    }
    if let Some(case) = schema.pointer_mut("/$defs/Case") {
        case["unevaluatedProperties"] = false.into();
    }
    schema
}

fn required_features(case: &Case) -> Option<BTreeSet<Feature>> {
    let needs = match &case.body {
        Body::Adapter(body) => body.needs(),
        Body::Sequences(body) => body.sequences.features.clone(),
        _ => return None,
    };
    Some(needs).filter(|needs| !needs.is_empty())
}

fn file(name: &str, contents: &impl Serialize) -> Result<(String, String)> {
    Ok((name.to_owned(), pretty_json(contents)?))
}
