use std::{ffi::OsString, path::PathBuf, sync::Arc};

use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{CancellationToken, Environment, Error, ErrorCode, InvalidMirror, Mirror, Release};

/// The settings from the builder, apart from its environment.
#[derive(Clone)]
pub(crate) struct Config {
    pub(crate) release: Release,
    pub(crate) executable: Option<PathBuf>,
    pub(crate) node: Location,
    pub(crate) package_root: Location,
    pub(crate) mirror: Option<Result<Mirror, InvalidMirror>>,
    pub(crate) extra_variables: Vec<OsString>,
    pub(crate) slots: Arc<Semaphore>,
}

/// Where Node or the package root is: to be searched for, at a path, or not to be used.
#[derive(Clone)]
pub(crate) enum Location {
    Search,
    At(PathBuf),
    Nowhere,
}

impl Config {
    /// The part of `environment` that a child may see.
    pub(crate) fn child_environment(&self, environment: &Environment) -> Environment {
        let usual = [Environment::SYSTEM, Environment::LOCALE, Environment::VERSION_MANAGERS];
        let usual = usual.into_iter().flatten().map(|name| name.as_ref());
        environment.allowing(usual.chain(self.extra_variables.iter().map(OsString::as_os_str)))
    }

    /// Waits until the cap on children allows one more.
    pub(crate) async fn slot(
        &self,
        cancel: &CancellationToken,
    ) -> Result<SemaphorePermit<'_>, Error> {
        slot(&self.slots, cancel).await
    }
}

/// Waits for one of `slots`, unless `cancel` fires first.
pub(crate) async fn slot<'a>(
    slots: &'a Semaphore,
    cancel: &CancellationToken,
) -> Result<SemaphorePermit<'a>, Error> {
    tokio::select! {
        biased;
        () = cancel.cancelled() => Err(ErrorCode::Cancelled.into()),
        slot = slots.acquire() => slot.map_err(|_| ErrorCode::InternalError.into()),
    }
}
