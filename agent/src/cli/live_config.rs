//! [`LiveConfig`] lets a long-running subcommand follow changes to the config file.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use career_adapter::{Career, ErrorCode};
use clap::Args;

use super::{
    config::{Config, ConfigFile},
    core::CoreOptions,
    sources::{self, LibraryOptions},
};
use crate::{Error, Library, Notice, Refusal, Session, Settings};

/// The options, laid over the config file as it is now.
#[derive(Args)]
pub(super) struct LiveConfig {
    #[command(flatten)]
    library: LibraryOptions,
    #[command(flatten)]
    core: CoreOptions,
    #[arg(skip)]
    latest: Mutex<Option<Arc<LoadedConfig>>>,
}

/// The config file as it was read at one moment, with the adapter and library built from it.
pub(super) struct LoadedConfig {
    pub(super) config: Config,
    pub(super) career: Career,
    pub(super) library: Library,
}

/// A session, with the version of the config file that it currently uses.
pub(super) struct ConfiguredSession {
    pub(super) session: Session,
    /// The settings that do not come from the file.
    fixed: Settings,
    applied: Mutex<Option<Arc<LoadedConfig>>>,
}

impl LiveConfig {
    pub(super) fn file(&self) -> &ConfigFile {
        &self.library.config
    }

    /// Gives the same value until the file changes. The client, and so its route to Core, is kept
    /// until the release or the mirror changes.
    pub(super) fn load(&self) -> Result<Arc<LoadedConfig>> {
        let config = self.file().load()?;
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let career = match &*latest {
            Some(old) if old.config == config => return Ok(old.clone()),
            Some(old)
                if (&old.config.release, &old.config.registry)
                    == (&config.release, &config.registry) =>
            {
                old.career.clone()
            }
            _ => self.core.career(&config)?,
        };
        let library = sources::library(self.library.roots()?)?;
        Ok(latest.insert(LoadedConfig { config, career, library }.into()).clone())
    }
}

impl ConfiguredSession {
    /// The session has no library until its first [`update`](Self::update).
    pub(super) fn new(fixed: Settings) -> Self {
        let session = Session::new(Career::new(), fixed.clone());
        Self { session, fixed, applied: Mutex::default() }
    }

    pub(super) fn update(&self, loaded: &Arc<LoadedConfig>) {
        let mut applied = self.applied.lock().unwrap_or_else(PoisonError::into_inner);
        if applied.replace(loaded.clone()).is_none_or(|old| !Arc::ptr_eq(&old, loaded)) {
            let mut settings = Settings { library: loaded.library.clone(), ..self.fixed.clone() };
            settings.variants_folder =
                settings.variants_folder.or(loaded.config.variants_folder.clone());
            self.session.reconfigure(loaded.career.clone(), settings);
        }
    }
}

/// What a model is told when the config file cannot be loaded. The cause itself names a path.
pub(super) fn error_for_model(cause: &anyhow::Error) -> Error {
    match cause.downcast_ref::<Notice>() {
        Some(notice) if notice.cause.is_exhaustion() => {
            Error::Core(ErrorCode::ProcessFailure.into())
        }
        _ => Refusal::ConfigInvalid.into(),
    }
}
