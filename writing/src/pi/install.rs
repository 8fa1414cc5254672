use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use process_boundary::Environment;
use serde::Deserialize;
use walkdir::WalkDir;

use super::PiRelease;
use crate::{
    Code, Error,
    file::{JsonFile, is_absent, read_regular},
    fingerprint::FingerprintBuilder,
    limits::MIB,
};

const PACKAGE: &str = "@earendil-works/pi-coding-agent";
const ENTRY: &str = "dist/bundle/cli.js";
const MODEL_DATA: &str = "dist/providers/data/openai-codex.json";
const MAX_BUNDLE_FILES: usize = 1024;
const MAX_BUNDLE_BYTES: usize = 64 * MIB;

static NO_PI: LazyLock<String> = LazyLock::new(|| with_advice("There is no pi on PATH."));
static NOT_PI: LazyLock<String> = LazyLock::new(|| {
    with_advice("This pi is not npm's link to Pi's package. A shim or a fork is not supported.")
});
static NOT_VERIFIED: LazyLock<String> =
    LazyLock::new(|| with_advice("This release of Pi has not been verified."));
static BAD_PATH: LazyLock<String> =
    LazyLock::new(|| with_advice("--pi names neither a pi command nor a folder with Pi in it."));
const NO_MODEL_DATA: Error = Code::Install
    .because("Pi's @earendil-works/pi-ai package is missing or of another version. Reinstall Pi.");
const BAD_BUNDLE: Error = Code::Install
    .because("Pi's bundle is too large, or holds a link or an unreadable file. Reinstall Pi.");

/// An installed Pi, checked to be a release whose behaviour is known.
pub(crate) struct Install {
    pub(crate) release: &'static PiRelease,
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
    /// The Pi at `named`, which is its command or a folder that npm installed it into. Without
    /// that, the first on `PATH`.
    pub(crate) fn find(host: &Environment, named: Option<&Path>) -> Result<Self, Error> {
        let command = match named {
            Some(path) => command_in(path).ok_or(Code::Install.because(&BAD_PATH))?,
            None => host.find_program("pi").ok_or(Code::Install.because(&NO_PI))?,
        };
        let not_pi = Code::Install.because(&NOT_PI);
        let entry = fs::canonicalize(command).ok().filter(|path| path.ends_with(ENTRY));
        let root = entry.as_deref().and_then(|entry| entry.ancestors().nth(3)).ok_or(not_pi)?;
        let (manifest, version) = manifest_of(root, PACKAGE, not_pi)?;
        let release = PiRelease::all().iter().find(|release| release.version == version);
        let release = release.ok_or(Code::Install.because(&NOT_VERIFIED))?;
        if !has_known_interface(&manifest) {
            return Err(not_pi);
        }

        // A global install nests its dependencies; one in a project hoists them.
        let nested = root.join("node_modules/@earendil-works/pi-ai");
        let models = if is_absent(&nested) { root.with_file_name("pi-ai") } else { nested };
        let (models_manifest, models_version) =
            manifest_of(&models, "@earendil-works/pi-ai", NO_MODEL_DATA)?;
        if models_version != version {
            return Err(NO_MODEL_DATA);
        }
        let model_data = JsonFile::read(&models.join(MODEL_DATA), NO_MODEL_DATA)?;
        Ok(Self { release, root: root.to_owned(), manifest, models_manifest, model_data })
    }

    pub(super) fn entry(&self) -> PathBuf {
        self.root.join(ENTRY)
    }

    /// The entry file only loads the bundle, so the fingerprint covers every file of that.
    pub(crate) fn add_to(&self, fingerprint: &mut FingerprintBuilder) -> Result<(), Error> {
        fingerprint.add("manifest", self.manifest.json());
        fingerprint.add("models manifest", self.models_manifest.json());
        fingerprint.add("model data", self.model_data.json());

        let (mut files_left, mut bytes_left) = (MAX_BUNDLE_FILES, MAX_BUNDLE_BYTES);
        for entry in WalkDir::new(self.root.join("dist/bundle")).sort_by_file_name() {
            let entry = entry.map_err(|cause| {
                cause.io_error().map_or(BAD_BUNDLE, |cause| BAD_BUNDLE.or_exhausted(cause))
            })?;
            if !entry.file_type().is_dir() {
                files_left = files_left.checked_sub(1).ok_or(BAD_BUNDLE)?;
                let content = read_regular(entry.path(), bytes_left, BAD_BUNDLE)?;
                bytes_left -= content.len();
                fingerprint.add(entry.path(), content);
            }
        }
        Ok(())
    }
}

/// Adds how to get a verified Pi without touching the user's own.
fn with_advice(problem: &str) -> String {
    let versions: Vec<_> = PiRelease::all().iter().map(|release| &*release.version).collect();
    format!(
        "{problem} The verified releases are {}. To use one and keep any Pi that you have, run \
         `npm install --ignore-scripts --prefix DIR {PACKAGE}@{}`, then add `--pi DIR` to prepare \
         and run.",
        versions.join(", "),
        versions[0],
    )
}

fn command_in(path: &Path) -> Option<PathBuf> {
    let within = ["node_modules/.bin/pi", "bin/pi", ENTRY].map(|command| path.join(command));
    within.into_iter().chain([path.to_owned()]).find(|command| command.is_file())
}

/// The manifest of the package `name` at `root`, and its version.
fn manifest_of(root: &Path, name: &str, unusable: Error) -> Result<(JsonFile, String), Error> {
    let manifest = JsonFile::read(&root.join("package.json"), unusable)?;
    let package: Package = manifest.parse().ok_or(unusable)?;
    (package.name == name).then_some((manifest, package.version)).ok_or(unusable)
}

fn has_known_interface(manifest: &JsonFile) -> bool {
    manifest.parse().is_some_and(|Interface { r#type, bin, pi_config }| {
        r#type == "module"
            && bin.pi == ENTRY
            && pi_config.name.is_none()
            && pi_config.config_dir == ".pi"
    })
}
