use std::{
    fs,
    path::{Path, PathBuf},
};

use process_boundary::Environment;
use serde::Deserialize;
use walkdir::WalkDir;

use super::{VERSION, version};
use crate::{
    Code, Error,
    file::{JsonFile, is_absent, read_regular},
    fingerprint::Binder,
    limits::MIB,
};

const ENTRY: &str = "dist/bundle/cli.js";
const MODEL_DATA: &str = "dist/providers/data/openai-codex.json";
const MAX_BUNDLE_FILES: usize = 1024;
const MAX_BUNDLE_BYTES: usize = 64 * MIB;

const NOT_PI: Error = Code::Install.because(concat!(
    "The first pi on PATH is not npm's link to @earendil-works/pi-coding-agent ",
    version!(),
    ". No other version, and no shim, is supported."
));
const NO_MODEL_DATA: Error = Code::Install
    .because("Pi's @earendil-works/pi-ai package is missing or of another version. Reinstall Pi.");
const BAD_BUNDLE: Error = Code::Install
    .because("Pi's bundle is too large, or holds a link or an unreadable file. Reinstall Pi.");

/// The Pi on `PATH`, checked to be the package whose behaviour is known.
pub(crate) struct Install {
    root: PathBuf,
    manifest: JsonFile,
    models_manifest: JsonFile,
    pub(crate) model_data: JsonFile,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Interface {
    r#type: String,
    bin: Bin,
    pi_config: Branding,
}

#[derive(Deserialize)]
struct Bin {
    pi: String,
}

/// Either member would make Pi read other settings than the ones checked here.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Branding {
    name: Option<String>,
    config_dir: String,
}

impl Install {
    pub(crate) fn find(host: &Environment) -> Result<Self, Error> {
        let link = host.find_program("pi").ok_or(Code::Install.because(concat!(
            "There is no pi on PATH. Install @earendil-works/pi-coding-agent@",
            version!(),
            " with npm."
        )))?;
        let entry = fs::canonicalize(link).ok().filter(|path| path.ends_with(ENTRY));
        let root = entry.as_deref().and_then(|entry| entry.ancestors().nth(3)).ok_or(NOT_PI)?;
        let manifest = manifest_of(root, "@earendil-works/pi-coding-agent", NOT_PI)?;
        if !has_known_interface(&manifest) {
            return Err(NOT_PI);
        }

        // A global install nests its dependencies; one in a project hoists them.
        let nested = root.join("node_modules/@earendil-works/pi-ai");
        let models = if is_absent(&nested) { root.with_file_name("pi-ai") } else { nested };
        Ok(Self {
            root: root.to_owned(),
            manifest,
            models_manifest: manifest_of(&models, "@earendil-works/pi-ai", NO_MODEL_DATA)?,
            model_data: JsonFile::read(&models.join(MODEL_DATA), NO_MODEL_DATA)?,
        })
    }

    pub(super) fn entry(&self) -> PathBuf {
        self.root.join(ENTRY)
    }

    /// The entry is only a launcher, so the whole bundle around it is bound.
    pub(crate) fn bind(&self, binder: &mut Binder) -> Result<(), Error> {
        binder.bind("manifest", self.manifest.json());
        binder.bind("models manifest", self.models_manifest.json());
        binder.bind("model data", self.model_data.json());

        let (mut files_left, mut bytes_left) = (MAX_BUNDLE_FILES, MAX_BUNDLE_BYTES);
        for entry in WalkDir::new(self.root.join("dist/bundle")).sort_by_file_name() {
            let entry = entry.map_err(|cause| {
                cause.io_error().map_or(BAD_BUNDLE, |cause| BAD_BUNDLE.or_exhausted(cause))
            })?;
            if !entry.file_type().is_dir() {
                files_left = files_left.checked_sub(1).ok_or(BAD_BUNDLE)?;
                let content = read_regular(entry.path(), bytes_left, BAD_BUNDLE)?;
                bytes_left -= content.len();
                binder.bind(entry.path(), content);
            }
        }
        Ok(())
    }
}

fn manifest_of(root: &Path, name: &str, unusable: Error) -> Result<JsonFile, Error> {
    let manifest = JsonFile::read(&root.join("package.json"), unusable)?;
    let package: Package = manifest.parse().ok_or(unusable)?;
    (package.name == name && package.version == VERSION).then_some(manifest).ok_or(unusable)
}

fn has_known_interface(manifest: &JsonFile) -> bool {
    manifest.parse().is_some_and(|Interface { r#type, bin, pi_config }| {
        r#type == "module"
            && bin.pi == ENTRY
            && pi_config.name.is_none()
            && pi_config.config_dir == ".pi"
    })
}
