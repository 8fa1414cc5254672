//! [`Sources`] tries each place that can supply Core, until one passes the probe.

use std::path::{Path, PathBuf};

use super::search::Search;
use super::{Host, Route, Source, launcher};
use crate::bug::Bug;
use crate::environment::Environment;
use crate::error::{Code, Error, Result};
use crate::probe::Probe;
use crate::{npm, os};

const MAX_OVERRIDE_BYTES: usize = 4_096;

pub(super) struct Sources<'a> {
    pub(super) host: &'a Host,
    pub(super) env: &'a Environment,
    pub(super) search: &'a Search,
    /// A source that has failed to start. Only later ones are tried.
    pub(super) after: Option<Source>,
}

impl Sources<'_> {
    pub(super) fn find(&self) -> Result<Route> {
        let mut cli_path = self.env.get("CAREER_CLI_PATH");
        if Bug::EmptyOverrideIsUnset.is_on() {
            cli_path = cli_path.filter(|path| !path.is_empty());
        }
        if Bug::UnrunnableOverrideFallsBack.is_on() {
            cli_path.take_if(|path| Path::new(path).is_file() && !os::may_execute(Path::new(path)));
        }
        if let Some(path) = cli_path {
            let route = overriding(path)?;
            return self.probe(&route).map(|()| route);
        }
        for source in [Source::Path, Source::PackageLocal, Source::Acquired] {
            if self.after.is_none_or(|failed| source > failed)
                && let Some(route) = self.candidate(source)?
                && self.probe(&route).is_ok()
            {
                return Ok(route);
            }
        }
        if Bug::UnavailableErrorListsPath.is_on() {
            let mut error = Error::from(Code::RuntimeUnavailable);
            error.message.extend(self.env.search_path().map(|folder| format!(" Tried {folder}.")));
            return Err(error);
        }
        Err(Code::RuntimeUnavailable.into())
    }

    fn candidate(&self, source: Source) -> Result<Option<Route>> {
        Ok(match source {
            Source::Path => self.on_path().map(|program| Route::executable(source, program)),
            Source::PackageLocal => (self.host.package_root.as_ref())
                .and_then(|root| launcher::route(source, &root.join("node_modules"), self.host)),
            Source::Acquired if !self.env.is_offline() => Some(self.acquire()?),
            Source::Acquired | Source::Override => None,
        })
    }

    fn on_path(&self) -> Option<PathBuf> {
        let mut candidates = self.env.search_path().map(|folder| Path::new(folder).join("career"));
        let is_program = |path: &PathBuf| path.is_file() && os::may_execute(path);
        if Bug::PathSearchEndsAtError.is_on() {
            return candidates.take_while(|path| path.try_exists().is_ok()).find(is_program);
        }
        candidates.find(is_program)
    }

    fn acquire(&self) -> Result<Route> {
        self.search.begin_acquisition();
        let node_modules = npm::acquire(self.host, self.env, &self.search.cancel)?;
        let route = launcher::route(Source::Acquired, &node_modules, self.host);
        Ok(route.ok_or(Code::RuntimeAcquisitionFailed)?)
    }

    fn probe(&self, route: &Route) -> Result<()> {
        if Bug::AdvanceSkipsProbe.is_on() && self.after.is_some() {
            return Ok(());
        }
        self.search.begin_probe();
        Probe { route, release: &self.host.release, env: self.env }.run(&self.search.cancel)
    }
}

fn overriding(path: &str) -> Result<Route> {
    if path.len() > MAX_OVERRIDE_BYTES || path.contains('\0') || !Path::new(path).is_absolute() {
        return Err(Code::InvalidExecutableOverride.into());
    }
    if Bug::OverrideSplitAtSpaces.is_on()
        && let Some((program, _)) = path.split_once(' ')
    {
        return Ok(Route::executable(Source::Override, program.into()));
    }
    Ok(Route::executable(Source::Override, path.into()))
}
