//! The cases that compare what a Core says about itself with its release, and with itself.

use career_adapter::check;
use career_cases::core::{Call, Format};
use career_matrix::{Catalog, Operation, Schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Core, Judged, Reply, ensure, excerpt, miss, published::DRAFT, same_names};

async fn live_catalog(core: &Core) -> Judged<Catalog> {
    core.discover(Operation::CoreOperations, None, "COR-1").await
}

pub(super) async fn catalog(core: &Core) -> Judged {
    let (expected, seen) = (core.release.catalog(), live_catalog(core).await?);
    let ids = |catalog: &Catalog| {
        catalog.operations.iter().map(|it| it.operation_id.clone()).collect::<Vec<_>>()
    };
    same_names("COR-1", "the release's operations", ids(&expected), ids(&seen))?;
    same_names("COR-1", "the release's catalog", facts(&expected), facts(&seen))?;
    let (expected, seen) = (expected.operations.len(), seen.operations.len());
    ensure!(expected == seen, "COR-1", format!("{expected} operations, each once"), seen);
    Ok(())
}

/// A catalog as separate statements, so that a difference names just what differs.
fn facts(catalog: &Catalog) -> Vec<String> {
    let mut facts = vec![format!("core_version {:?}", catalog.core_version)];
    for descriptor in &catalog.operations {
        for (name, value) in json!(descriptor).as_object().into_iter().flatten() {
            facts.push(format!("{} {name} {value}", descriptor.operation_id));
        }
    }
    facts
}

pub(super) async fn capabilities(core: &Core) -> Judged {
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
    let seen: Capabilities = core.discover(Operation::CoreCapabilities, None, "COR-1").await?;
    same_names("COR-1", "the catalog's version", [catalog.core_version], [seen.core_version])?;
    let expected = catalog.operations.into_iter().filter_map(|it| it.capability_id);
    let available = seen.capabilities.into_iter().filter(|it| it.status == "available");
    same_names("COR-1", "the catalog's capabilities", expected, available.map(|it| it.id))
}

pub(super) async fn schema_list(core: &Core) -> Judged {
    let listed = core.listed_schemas().await?;
    let name = |schema: &Schema| format!("{} ({})", schema.id, schema.file_name);
    same_names(
        "COR-1",
        "the release's schemas",
        core.release.schemas.iter().map(name),
        listed.iter().map(name),
    )?;
    for descriptor in live_catalog(core).await?.operations {
        for id in descriptor.input_schema_id.into_iter().chain([descriptor.output_schema_id]) {
            let is_listed = id == DRAFT || listed.iter().any(|schema| schema.id == id);
            ensure!(is_listed, "COR-1", "every schema of the catalog's", format!("no {id}"));
        }
    }
    Ok(())
}

/// `--version`.
pub(super) fn version_call() -> Call {
    Call { args: Some(vec!["--version".into()]), format: Format::Text, ..Call::default() }
}

pub(super) async fn version(core: &Core) -> Judged {
    let text = format!("career {}\n", live_catalog(core).await?.core_version);
    let (expected, seen) = (excerpt(&text), core.ask(&version_call()).await?);
    ensure!(seen == Reply::Text { exit: 0, text }, "COR-1", expected, seen.describe());
    Ok(())
}

pub(super) async fn error_codes(core: &Core) -> Judged {
    same_names(
        "COR-1",
        "the release's error codes",
        &core.release.error_codes,
        core.error_codes().await?,
    )
}

pub(super) async fn exports(core: &Core) -> Judged {
    for Schema { id, file_name } in core.listed_schemas().await? {
        let schema: Value = core.discover(Operation::SchemaExport, Some(&id), "COR-2").await?;
        core.validate(&schema, DRAFT, "COR-2").await.map_err(|halt| halt.about(&id))?;
        let is_named =
            schema["$id"].as_str().is_some_and(|it| it.ends_with(&format!("/{file_name}")));
        ensure!(
            is_named && schema["$schema"] == DRAFT,
            "COR-2",
            format!("{id}: a Draft 2020-12 schema called {file_name}"),
            excerpt(format!("$id {}, $schema {}", schema["$id"], schema["$schema"])),
        );
    }
    Ok(())
}

pub(super) async fn bundles(core: &Core) -> Judged {
    for Schema { id, file_name } in core.listed_schemas().await? {
        // An adapter's probe judges the text, in which a key may be repeated.
        let call = Call { schema_id: Some(id.clone()), ..Call::of(Operation::SchemaBundle) };
        core.validator(&id).await?;
        let text = core.run(&call).await?.stdout;
        check::bundle(&String::from_utf8_lossy(&text), &file_name).map_err(|error| {
            miss("COR-2", format!("{id}: a self-contained schema called {file_name}"), error)
        })?;
    }
    Ok(())
}
