use std::{ffi::OsString, fmt, path::PathBuf, sync::Arc};

use tokio::sync::Semaphore;

use crate::{
    Career, Environment, Mirror, Release,
    config::{Config, Location},
};

/// Each child costs four descriptors, and macOS starts a process with room for 256.
const DEFAULT_MAX_CHILDREN: usize = 32;

/// Chooses how a [`Career`] finds Core, so that no host has to change its own environment.
///
/// ```
/// use career_adapter::{Career, Environment};
///
/// let career = Career::builder()
///     .environment(Environment::of_this_process().with("PI_OFFLINE", "1"))
///     .package_root("/opt/my-app")
///     .max_children(4)
///     .build();
/// # let _ = career;
/// ```
#[derive(Clone)]
#[must_use]
pub struct Builder {
    config: Config,
    environment: Option<Environment>,
}

impl Builder {
    pub(crate) fn new() -> Self {
        let config = Config {
            release: Release::default(),
            executable: None,
            node: Location::Search,
            package_root: Location::Search,
            mirror: None,
            extra_variables: Vec::new(),
            slots: Arc::new(Semaphore::new(DEFAULT_MAX_CHILDREN)),
        };
        Self { config, environment: None }
    }

    /// The only release of Core to accept. The default is [`Release::default`].
    pub fn release(mut self, release: Release) -> Self {
        self.config.release = release;
        self
    }

    /// Uses this executable, in place of `CAREER_CLI_PATH` and under the same rules: it must be
    /// absolute, it is probed, and nothing else is tried if it fails.
    pub fn executable(mut self, path: impl Into<PathBuf>) -> Self {
        self.config.executable = Some(path.into());
        self
    }

    /// The environment that is searched, and from which children get their variables. The default is
    /// this process's, as it is at [`build`](Self::build).
    pub fn environment(mut self, environment: Environment) -> Self {
        self.environment = Some(environment);
        self
    }

    /// Lets one more variable through to Core, Node and the launcher.
    pub fn allow_variable(mut self, name: impl Into<OsString>) -> Self {
        self.config.extra_variables.push(name.into());
        self
    }

    /// The real Node. By default the first `node` on `PATH` is asked where it is installed.
    pub fn node(mut self, path: impl Into<PathBuf>) -> Self {
        self.config.node = Location::At(path.into());
        self
    }

    /// Never runs Node, which rules out the package-local launcher and acquisition.
    pub fn without_node(mut self) -> Self {
        self.config.node = Location::Nowhere;
        self
    }

    /// The folder whose `node_modules` may hold the launcher. By default it is looked for upward
    /// from this program's executable, never from the working directory.
    pub fn package_root(mut self, path: impl Into<PathBuf>) -> Self {
        self.config.package_root = Location::At(path.into());
        self
    }

    /// Never uses a package-local launcher.
    pub fn without_package_root(mut self) -> Self {
        self.config.package_root = Location::Nowhere;
        self
    }

    /// Acquires from this mirror in place of npm's own default. No npm setting can do that.
    pub fn mirror(mut self, mirror: impl Into<Option<Mirror>>) -> Self {
        self.config.mirror = mirror.into().map(Ok);
        self
    }

    /// Like [`mirror`](Self::mirror), for a URL as text. An invalid one fails the acquisition.
    pub fn registry(mut self, url: impl Into<String>) -> Self {
        self.config.mirror = Some(url.into().parse());
        self
    }

    /// The most Cores to run at once, over all clones: 32 by default, and at least one.
    ///
    /// Further calls wait their turn, and their timeout starts when it comes.
    pub fn max_children(mut self, limit: usize) -> Self {
        self.config.slots = Arc::new(Semaphore::new(limit.clamp(1, Semaphore::MAX_PERMITS)));
        self
    }

    /// Makes the client. Nothing is searched for or run until the first call.
    pub fn build(self) -> Career {
        Career::with(self.config, self.environment.unwrap_or_else(Environment::of_this_process))
    }
}

/// Leaves out the paths and the environment, which may be private.
impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let release = format_args!("{}", self.config.release.version);
        f.debug_struct("Builder").field("release", &release).finish_non_exhaustive()
    }
}
