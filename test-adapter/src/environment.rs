//! [`Environment`] is the caller's variables, and the part of them that a child gets.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::bug::Bug;

const MAX_PATH_BYTES: usize = 65_536;

const FOR_EVERY_CHILD: &[&str] = &[
    "HOME",
    "USER",
    "LOGNAME",
    "LANG",
    "LANGUAGE",
    "TZ",
    "TMPDIR",
    "TMP",
    "TEMP",
    "SystemRoot",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
];

/// Prefixes of the locale's and the version managers' variables.
const PREFIXES_FOR_EVERY_CHILD: &[&str] =
    &["LC_", "ASDF_", "FNM_", "MISE_", "NODENV_", "NVM_", "VOLTA_"];

/// Version managers keep credentials under their prefixes too.
const SECRET_WORDS: &[&str] = &["AUTH", "KEY", "PASSWORD", "SECRET", "TOKEN"];

/// Proxy and CA settings, in either letter case.
const FOR_NPM_ONLY: &[&str] = &[
    "ALL_PROXY",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "NODE_EXTRA_CA_CERTS",
    "NODE_USE_SYSTEM_CA",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
];

#[derive(Clone, Deserialize)]
pub(crate) struct Environment(BTreeMap<String, String>);

impl Environment {
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub(crate) fn for_core(&self) -> BTreeMap<&str, String> {
        if Bug::RelativeEntriesReachChild.is_on() {
            return self.filtered(|name| name == "PATH" || is_for_every_child(name));
        }
        let mut variables = self.filtered(is_for_every_child);
        // A shebang looks for Node on this `PATH`. An empty one would mean the working directory.
        let path = self.search_path().collect::<Vec<_>>().join(":");
        if !path.is_empty() {
            variables.insert("PATH", path);
        }
        variables
    }

    /// All but `PATH`, which the caller of npm sets.
    pub(crate) fn for_npm(&self) -> BTreeMap<&str, String> {
        self.filtered(|name| is_for_every_child(name) || is_for_npm_only(name))
    }

    fn filtered(&self, is_kept: fn(&str) -> bool) -> BTreeMap<&str, String> {
        let kept = self.all().filter(|(name, _)| is_kept(name));
        kept.map(|(name, value)| (name, value.to_owned())).collect()
    }

    /// The absolute entries of `PATH`.
    pub(crate) fn search_path(&self) -> impl Iterator<Item = &str> {
        let path = self.get("PATH").filter(|path| path.len() <= MAX_PATH_BYTES).unwrap_or_default();
        path.split(':').filter(|entry| entry.starts_with('/'))
    }

    pub(crate) fn is_offline(&self) -> bool {
        self.get("PI_OFFLINE") == Some("1")
    }

    pub(crate) fn temp_folder(&self) -> &Path {
        let folder = self.get("TMPDIR").map(Path::new);
        folder.filter(|folder| folder.is_absolute()).unwrap_or(Path::new("/tmp"))
    }
}

fn is_for_every_child(name: &str) -> bool {
    if Bug::NodeVariablesKept.is_on() && name.starts_with("NODE_") {
        return name != "NODE_OPTIONS";
    }
    FOR_EVERY_CHILD.contains(&name)
        || PREFIXES_FOR_EVERY_CHILD.iter().any(|prefix| name.starts_with(prefix))
            && !SECRET_WORDS.iter().any(|word| name.contains(word))
}

fn is_for_npm_only(name: &str) -> bool {
    if Bug::UpperCaseNpmSettingsKept.is_on() && name.starts_with("NPM_CONFIG_") {
        return true;
    }
    FOR_NPM_ONLY.iter().any(|allowed| name.eq_ignore_ascii_case(allowed))
}
