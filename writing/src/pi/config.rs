use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use process_boundary::Environment;
use serde::{
    Deserialize,
    de::value::{self, StringDeserializer},
};

use super::AGENT_DIR_VARIABLE;
use crate::{
    Choice, Code, Error, Thinking,
    file::{JsonFile, is_absent},
    fingerprint::FingerprintBuilder,
};

/// Pi is never given these. They are refused because a user who set one expects the text to go to
/// an address that it would not go to.
const ROUTING_VARIABLES: [&str; 4] =
    ["PI_PACKAGE_DIR", "OPENAI_BASE_URL", "OPENAI_API_BASE", "OPENAI_CODEX_BASE_URL"];

const BAD_SETTINGS: Error = Code::Config.because(
    "Pi's settings.json must be a readable file, not a link, that holds one JSON object of at most \
     4 MiB.",
);
const BAD_STORE: Error = Code::Config.because(
    "Pi's models-store.json must be a readable file, not a link, that holds one JSON object of at \
     most 4 MiB.",
);

/// Pi's global configuration, less its credentials.
pub(crate) struct PiConfig {
    pub(super) agent_dir: PathBuf,
    settings: JsonFile,
    /// Pi's cache of its online model catalog.
    pub(crate) store: JsonFile,
}

/// The levels are kept as text, because a bad one matters only if it is the one chosen.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    default_provider: String,
    default_model: String,
    default_thinking_level: Option<String>,
    model_thinking_levels: Option<BTreeMap<String, String>>,
}

impl PiConfig {
    pub(crate) fn read(host: &Environment) -> Result<Self, Error> {
        Code::Routing.unless(
            ROUTING_VARIABLES.iter().all(|name| host.get(name).is_none()),
            "Unset PI_PACKAGE_DIR, OPENAI_BASE_URL, OPENAI_API_BASE and OPENAI_CODEX_BASE_URL: \
             only Pi's built-in route is used.",
        )?;
        let agent_dir = agent_dir(host)?;
        Code::Routing.unless(
            is_absent(&agent_dir.join("models.json")),
            "Pi's agent directory has a models.json, which can reroute the text. Move it away, or \
             set PI_CODING_AGENT_DIR to a directory without one.",
        )?;
        Ok(Self {
            settings: JsonFile::read_or_empty(&agent_dir.join("settings.json"), BAD_SETTINGS)?,
            store: JsonFile::read_or_empty(&agent_dir.join("models-store.json"), BAD_STORE)?,
            agent_dir,
        })
    }

    /// The defaults that the user saved in Pi. Pi's own fallback level, `medium`, is not used,
    /// because the user did not choose it.
    pub(crate) fn saved_choice(&self) -> Result<Choice, Error> {
        let settings: Settings = self.settings.parse().ok_or(Code::Choice.because(
            "Pi's settings.json has no usable default provider, model and thinking level. Choose \
             them in Pi, or give a profile.",
        ))?;
        let (provider, model) = (settings.default_provider, settings.default_model);
        let mut levels = settings.model_thinking_levels.unwrap_or_default();
        let level =
            levels.remove(&format!("{provider}/{model}")).or(settings.default_thinking_level);
        let thinking = level.and_then(thinking_named).ok_or(Code::Choice.because(
            "Pi's settings.json has no known thinking level for this model. Choose one in Pi, or \
             give a profile.",
        ))?;
        Ok(Choice { provider, model, thinking })
    }

    pub(crate) fn add_to(&self, fingerprint: &mut FingerprintBuilder) {
        fingerprint.add("settings", self.settings.json());
        fingerprint.add("model store", self.store.json().trim_ascii());
    }
}

fn thinking_named(word: String) -> Option<Thinking> {
    Thinking::deserialize(StringDeserializer::<value::Error>::new(word)).ok()
}

fn agent_dir(host: &Environment) -> Result<PathBuf, Error> {
    let home = host.get("HOME").map(Path::new).filter(|home| home.is_absolute());
    let home = home.ok_or(Code::Config.because("HOME must be an absolute path."))?;
    let given = host.get(AGENT_DIR_VARIABLE).filter(|dir| !dir.is_empty());
    let given = Path::new(given.unwrap_or("~/.pi/agent".as_ref()));
    let dir = given.strip_prefix("~").map_or_else(|_| given.to_owned(), |rest| home.join(rest));
    Code::Config.unless(dir.is_absolute(), "PI_CODING_AGENT_DIR must be an absolute path.")?;
    Code::Config.unless(
        // Only a directory that may be entered has a `.` to look at.
        dir.join(".").is_dir(),
        "Pi's agent directory is missing or cannot be entered. Start Pi once and sign in.",
    )?;
    Ok(dir)
}
