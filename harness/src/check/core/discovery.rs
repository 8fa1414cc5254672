//! The cases that compare what a Core says about itself with its release, and with itself.

use career_adapter::check;
use career_cases::{RequirementId as Id, core::CoreCall};
use career_matrix::{Catalog, Operation, Schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    compare::require_same_names,
    rules::{DRAFT, require_valid},
};
use crate::{
    model::Outcome,
    subject::core::{
        Core, Reply, RunMode, name_subject_in_failure, quote, require, requirement_failure,
    },
};

async fn live_catalog(core: &Core) -> Outcome<Catalog> {
    core.discover(Operation::CoreOperations, None).await
}

pub(super) async fn check_catalog(core: &Core) -> Outcome {
    let (expected, seen) = (core.release.catalog(), live_catalog(core).await?);
    let ids = |catalog: &Catalog| {
        catalog.operations.iter().map(|it| it.operation_id.clone()).collect::<Vec<_>>()
    };
    require_same_names(Id::COR_1, "the release's operations", ids(&expected), ids(&seen))?;
    require_same_names(
        Id::COR_1,
        "the release's catalog",
        catalog_statements(&expected),
        catalog_statements(&seen),
    )?;
    let (expected, seen) = (expected.operations.len(), seen.operations.len());
    require!(expected == seen, Id::COR_1, format!("{expected} operations, each once"), seen);
    Ok(())
}

/// A catalog as separate statements, so that a difference names just what differs.
fn catalog_statements(catalog: &Catalog) -> Vec<String> {
    let mut facts = vec![format!("core_version {:?}", catalog.core_version)];
    for descriptor in &catalog.operations {
        for (name, value) in json!(descriptor).as_object().into_iter().flatten() {
            facts.push(format!("{} {name} {value}", descriptor.operation_id));
        }
    }
    facts
}

pub(super) async fn check_capabilities(core: &Core) -> Outcome {
    #[derive(Deserialize)]
    struct Capabilities {
        core_version: String,
        capabilities: Vec<Capability>,
    }
    #[derive(Deserialize)]
    struct Capability {
        id: String,
        status: String,
    }
    let catalog = live_catalog(core).await?;
    let seen: Capabilities = core.discover(Operation::CoreCapabilities, None).await?;
    require_same_names(
        Id::COR_1,
        "the catalog's version",
        [catalog.core_version],
        [seen.core_version],
    )?;
    let expected = catalog.operations.into_iter().filter_map(|it| it.capability_id);
    let available = seen.capabilities.into_iter().filter(|it| it.status == "available");
    require_same_names(Id::COR_1, "the catalog's capabilities", expected, available.map(|it| it.id))
}

pub(super) async fn schema_list(core: &Core) -> Outcome {
    let listed = core.listed_schemas().await?;
    let name = |schema: &Schema| format!("{} ({})", schema.id, schema.file_name);
    require_same_names(
        Id::COR_1,
        "the release's schemas",
        core.release.schemas.iter().map(name),
        listed.iter().map(name),
    )?;
    for descriptor in live_catalog(core).await?.operations {
        for id in descriptor.input_schema_id.into_iter().chain([descriptor.output_schema_id]) {
            let is_listed = id == DRAFT || listed.iter().any(|schema| schema.id == id);
            require!(is_listed, Id::COR_1, "every schema of the catalog's", format!("no {id}"));
        }
    }
    Ok(())
}

pub(super) async fn check_version(core: &Core) -> Outcome {
    let text = format!("career {}\n", live_catalog(core).await?.core_version);
    let (expected, seen) = (quote(&text), core.ask(&CoreCall::version()).await?);
    require!(seen == Reply::Text { exit: 0, text }, Id::COR_1, expected, seen);
    Ok(())
}

pub(super) async fn error_codes(core: &Core) -> Outcome {
    require_same_names(
        Id::COR_1,
        "the release's error codes",
        &core.release.error_codes,
        core.error_codes().await?,
    )
}

pub(super) async fn check_exports(core: &Core) -> Outcome {
    for Schema { id, file_name } in core.listed_schemas().await? {
        let schema: Value = core.discover(Operation::SchemaExport, Some(&id)).await?;
        require_valid(core, &schema, DRAFT, Id::COR_2)
            .await
            .map_err(name_subject_in_failure(&id))?;
        let is_named =
            schema["$id"].as_str().is_some_and(|it| it.ends_with(&format!("/{file_name}")));
        require!(
            is_named && schema["$schema"] == DRAFT,
            Id::COR_2,
            format!("{id}: a Draft 2020-12 schema called {file_name}"),
            quote(format!("$id {}, $schema {}", schema["$id"], schema["$schema"])),
        );
    }
    Ok(())
}

pub(super) async fn check_bundles(core: &Core) -> Outcome {
    for Schema { id, file_name } in core.listed_schemas().await? {
        // An adapter's probe judges the text, in which a key may be repeated.
        let call =
            CoreCall { schema_id: Some(id.clone()), ..CoreCall::of(Operation::SchemaBundle) };
        core.validator(&id).await?;
        let text = core.run(&call, RunMode::Plain).await?.stdout;
        check::bundle(&String::from_utf8_lossy(&text), &file_name).map_err(|error| {
            requirement_failure(
                Id::COR_2,
                format!("{id}: a self-contained schema called {file_name}"),
                error,
            )
        })?;
    }
    Ok(())
}
