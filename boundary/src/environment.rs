use std::{
    env,
    ffi::{OsStr, OsString},
    fmt,
    path::PathBuf,
};

use crate::os;

/// A longer `PATH` counts as empty.
const MAX_PATH_BYTES: usize = 65_536;

/// Environment variables as a value. Names ignore letter case on Windows, as the system's do.
///
/// `Debug` shows the names, never the values.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Environment(Vec<(OsString, OsString)>);

impl Environment {
    /// Locale and time zone.
    pub const LOCALE: &[&str] = &["LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "TZ"];

    /// Proxies and certificate authorities, for a child that is meant to use the network.
    pub const NETWORK: &[&str] = &[
        "HTTP_PROXY",
        "HTTPS_PROXY",
        "ALL_PROXY",
        "NO_PROXY",
        "http_proxy",
        "https_proxy",
        "all_proxy",
        "no_proxy",
        "NODE_EXTRA_CA_CERTS",
        "NODE_USE_SYSTEM_CA",
        "SSL_CERT_FILE",
        "SSL_CERT_DIR",
    ];

    /// What the operating system's own libraries look for. Node aborts without `SystemRoot`.
    pub const SYSTEM: &[&str] = os::SYSTEM_VARIABLES;

    /// What the shims of version managers need to find the real program.
    ///
    /// They are listed one by one, because a prefix would let `MISE_GITHUB_TOKEN` through.
    pub const VERSION_MANAGERS: &[&str] = &[
        "ASDF_CONFIG_FILE",
        "ASDF_DATA_DIR",
        "ASDF_DIR",
        "ASDF_NODEJS_VERSION",
        "FNM_DIR",
        "FNM_MULTISHELL_PATH",
        "MISE_CACHE_DIR",
        "MISE_CONFIG_DIR",
        "MISE_DATA_DIR",
        "MISE_ENV",
        "MISE_GLOBAL_CONFIG_FILE",
        "MISE_NODE_VERSION",
        "MISE_STATE_DIR",
        "MISE_TRUSTED_CONFIG_PATHS",
        "NODENV_ROOT",
        "NODENV_VERSION",
        "NVM_DIR",
        "NVM_HOME",
        "PROTO_HOME",
        "VOLTA_HOME",
        "XDG_CACHE_HOME",
        "XDG_CONFIG_HOME",
        "XDG_DATA_HOME",
        "XDG_STATE_HOME",
    ];

    /// This process's variables, as they are now.
    pub fn of_this_process() -> Self {
        env::vars_os().collect()
    }

    /// The value of `name`.
    pub fn get(&self, name: impl AsRef<OsStr>) -> Option<&OsStr> {
        self.iter().find(|(ours, _)| os::same_name(ours, name.as_ref())).map(|(_, value)| value)
    }

    /// Every variable, in the order given.
    pub fn iter(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.0.iter().map(|(name, value)| (name.as_os_str(), value.as_os_str()))
    }

    /// These variables, with `name` set to `value`.
    #[must_use]
    pub fn with(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        let name = name.into();
        self = self.without(&name);
        self.0.push((name, value.into()));
        self
    }

    /// These variables, apart from `name`.
    #[must_use]
    pub fn without(mut self, name: impl AsRef<OsStr>) -> Self {
        self.0.retain(|(ours, _)| !os::same_name(ours, name.as_ref()));
        self
    }

    /// Only the variables that `names` lists, and `PATH` reduced to [`search_path`].
    ///
    /// [`search_path`]: Self::search_path
    #[must_use]
    pub fn allowing(&self, names: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let kept = names.into_iter().filter(|name| !os::same_name(name.as_ref(), "PATH".as_ref()));
        let kept = kept.filter_map(|name| Some((name.as_ref().to_owned(), self.get(name)?)));
        // An empty `PATH` would mean the working directory, so it is left out instead.
        let path = env::join_paths(self.search_path()).ok().filter(|path| !path.is_empty());
        kept.chain(path.as_deref().map(|path| ("PATH".into(), path))).collect()
    }

    /// The absolute entries of `PATH`. Empty and relative ones would let the working directory
    /// supply programs.
    pub fn search_path(&self) -> impl Iterator<Item = PathBuf> {
        let path = self.get("PATH").filter(|path| path.len() <= MAX_PATH_BYTES);
        env::split_paths(path.unwrap_or_default()).filter(|entry| entry.is_absolute())
    }

    /// The first executable file called `name` on the search path, as found: links stay links,
    /// because a shim tells what to run by its own name.
    pub fn find_program(&self, name: &str) -> Option<PathBuf> {
        let names = os::PROGRAM_SUFFIXES.map(|suffix| format!("{name}{suffix}"));
        self.search_path()
            .flat_map(|directory| names.each_ref().map(|name| directory.join(name)))
            .find(|candidate| os::is_executable(candidate))
    }
}

impl<N: Into<OsString>, V: Into<OsString>> FromIterator<(N, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(variables: I) -> Self {
        Self(variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|(name, _)| name)).finish()
    }
}
