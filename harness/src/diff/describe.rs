//! A [`Description`] is the release file that a live Core would have.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use career_cases::package::PackagePart;
use career_matrix::{Descriptor, Launcher, Operation, Release};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{baseline::LauncherPlatform, source::Source};
use crate::{model::NotPassed, subject::core::Core, text::excerpt};

pub(super) struct Description {
    pub(super) source: Source,
    /// What the Core cannot tell is kept from the release that it was opened with.
    pub(super) release: Release,
    pub(super) unsupported: Vec<UnsupportedEntry>,
    /// Only a launcher package has one.
    pub(super) platform: Option<LauncherPlatform>,
}

/// Something in a catalog that a release file cannot hold, and that adapters therefore refuse.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct UnsupportedEntry {
    pub(super) subject: String,
    pub(super) what: String,
}

impl Description {
    pub(super) async fn of(core: &Core) -> Result<Self> {
        let release = Release::clone(&core.release);
        let mut this =
            Self { source: Source::Binary, release, unsupported: Vec::new(), platform: None };
        this.read_catalog(core.discover(Operation::CoreOperations, None).await?)?;

        let (core, release) = (core.with_release(this.release.clone()), &mut this.release);
        release.schemas = core.listed_schemas().await?;
        release.error_codes = core.error_codes().await?;
        release.probed_bundles.retain(|id| release.schemas.iter().any(|it| it.id == *id));

        match core.install.as_ref().map(|install| install.json(PackagePart::LauncherManifest)) {
            None | Some(Err(NotPassed::NotApplicable(_))) => {}
            Some(manifest) => this
                .read_manifest(&manifest?)
                .context("a release file cannot describe its launcher's package.json")?,
        }
        Ok(this)
    }

    fn read_catalog(&mut self, mut catalog: Value) -> Result<()> {
        let known = self.release.catalog();
        let listed = catalog.get_mut("operations").and_then(Value::as_array_mut);
        let listed = std::mem::take(listed.context("its catalog has no list of operations")?);
        let subject = Operation::CoreOperations;
        if let Some(catalog) = self.parse_known_members(&subject, catalog, &known)
            && catalog.core_version != known.core_version
        {
            self.note(&subject, format!("the wrong core_version, {}", catalog.core_version));
        }

        let (mut ids, mut operations) = (BTreeSet::new(), Vec::<Descriptor>::new());
        let model = known.operations.first().context("its release has no operations")?;
        for entry in listed {
            let Some(id) = entry["operation_id"].as_str().map(Operation::from_id) else {
                bail!("its catalog has an operation without an id");
            };
            if !ids.insert(id.clone()) {
                self.note(&id, "a second entry in the catalog".to_owned());
                continue;
            }
            let descriptor = self.parse_known_members(&id, entry, model);
            operations.extend(descriptor.or_else(|| self.release.descriptor(&id).cloned()));
        }
        self.release.operations = operations;
        Ok(())
    }

    /// As much of `seen` as has the form of `model`, so that one such entry hides no other change.
    fn parse_known_members<T>(
        &mut self,
        subject: &Operation,
        mut seen: Value,
        model: &T,
    ) -> Option<T>
    where
        T: Serialize + DeserializeOwned,
    {
        let model = json!(model);
        seen.as_object_mut()?.retain(|name, _| {
            let is_known = model.get(name).is_some();
            if !is_known {
                self.note(subject, format!("the member `{name}`, which adapters refuse"));
            }
            is_known
        });
        let refused = |error| format!("a form that adapters refuse: {error}");
        T::deserialize(seen).map_err(|error| self.note(subject, refused(error))).ok()
    }

    fn note(&mut self, subject: &Operation, what: String) {
        self.unsupported
            .push(UnsupportedEntry { subject: subject.to_string(), what: excerpt(&what) });
    }

    fn read_manifest(&mut self, manifest: &Value) -> Result<()> {
        #[derive(Deserialize)]
        struct Manifest {
            name: String,
            bin: BTreeMap<String, String>,
            files: Vec<String>,
            career_launcher: Block,
        }
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Block {
            schema_version: String,
            executable: String,
            target_catalog: String,
            platform_packages: Vec<String>,
        }
        let Manifest { name: package, mut bin, files, career_launcher } =
            Manifest::deserialize(manifest)?;
        let Block { schema_version, executable, target_catalog, platform_packages } =
            career_launcher;
        let script = bin.remove(&executable).context("`bin` lacks its executable")?;
        let prefix = format!("{package}-");
        let targets = platform_packages.iter().map(|name| {
            let key = name.strip_prefix(&prefix).map(str::to_owned);
            key.with_context(|| format!("{} does not start with {prefix}", excerpt(name)))
        });
        self.release.targets = targets.collect::<Result<_>>()?;
        self.release.launcher =
            Launcher { package, schema_version, executable, script, target_catalog, files };
        self.platform = Some(LauncherPlatform::deserialize(manifest)?);
        self.source = Source::Launcher;
        Ok(())
    }
}
