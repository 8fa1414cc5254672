//! [`Resolver`] gives each call a probed route, and keeps the last one for later calls.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::search::Search;
use super::{Host, Route, Source};
use crate::bug::Bug;
use crate::cancel::Cancel;
use crate::environment::Environment;
use crate::error::{Code, Result};

/// How often one call resolves a route whose files keep changing under the probe.
const MAX_ATTEMPTS: usize = 2;

pub(crate) struct Resolver {
    host: Arc<Host>,
    latest: Mutex<Option<(Key, Arc<Search>)>>,
}

impl Resolver {
    pub(crate) fn new(host: Arc<Host>) -> Self {
        Self { host, latest: Mutex::default() }
    }

    /// A route whose files are as they were when it was probed.
    pub(crate) fn resolve(
        &self,
        env: &Environment,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Arc<Route>> {
        self.unchanged_route(None, env, timeout, cancel)
    }

    /// Like [`Self::resolve`], but from the sources after that of `failed`.
    pub(crate) fn advance(
        &self,
        failed: &Route,
        env: &Environment,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Arc<Route>> {
        self.unchanged_route(Some(failed.source), env, timeout, cancel)
    }

    fn unchanged_route(
        &self,
        after: Option<Source>,
        env: &Environment,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Arc<Route>> {
        for _ in 0..MAX_ATTEMPTS {
            let route = self.join_or_start(after, env).wait(timeout, cancel)?;
            if route.is_unchanged() {
                return Ok(route);
            }
        }
        Err(match Key::of(env).cli_path {
            Some(_) => Code::ManagedContractInvalid.into(),
            None => Code::RuntimeUnavailable.into(),
        })
    }

    fn join_or_start(&self, after: Option<Source>, env: &Environment) -> Arc<Search> {
        let key = Key::of(env);
        let mut latest = self.latest.lock().unwrap();
        if let Some((latest_key, search)) = &*latest
            && after.is_none()
            && latest_key.serves(&key)
            && search.join()
        {
            return Arc::clone(search);
        }
        let search = Search::start(Arc::clone(&self.host), env.clone(), after);
        *latest = Some((key, Arc::clone(&search)));
        search
    }
}

/// The variables that a search depends on.
struct Key {
    cli_path: Option<String>,
    path: Option<String>,
}

impl Key {
    fn of(env: &Environment) -> Self {
        let value = |name| env.get(name).map(str::to_owned);
        Self { cli_path: value("CAREER_CLI_PATH"), path: value("PATH") }
    }

    /// Whether a search made under this key is good for a call made under `later`.
    fn serves(&self, later: &Self) -> bool {
        if Bug::UnsetOverrideStaysCached.is_on() && later.cli_path.is_none() {
            return self.path == later.path;
        }
        self.cli_path == later.cli_path && self.path == later.path
    }
}
