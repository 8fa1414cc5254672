use anyhow::{Context, Result};
use career_adapter::{Career, ErrorCode, MirrorArgs, Output, Release};
use clap::Args;

use super::config::Config;
use crate::{Error, input::Input};

#[derive(Args)]
pub(super) struct CoreOptions {
    /// The release of Core to accept: a known version, or a release file [default: as setup saved]
    #[arg(long, value_name = "VERSION|FILE", value_parser = Release::select)]
    release: Option<Release>,
    #[command(flatten)]
    mirror: MirrorArgs,
}

impl CoreOptions {
    /// An option wins over what `setup` saved.
    pub(super) fn career(&self, config: &Config) -> Result<Career> {
        let release = match (&self.release, &config.release) {
            (Some(release), _) => release.clone(),
            (None, Some(saved)) => {
                Release::select(saved).context("cannot use the saved release")?
            }
            (None, None) => Release::default(),
        };
        let mirror = self.mirror.registry.as_ref().or(config.registry.as_ref());
        Ok(Career::builder().release(release).mirror(mirror.cloned()).build())
    }
}

pub(super) async fn call(career: &Career, input: Input) -> Result<Output> {
    try_call(career, input).await.map_err(|error| explain_adapter_error(career, error))
}

pub(super) async fn try_call(
    career: &Career,
    input: Input,
) -> Result<Output, career_adapter::Error> {
    Box::pin(career.call(input.request()?)).await
}

/// Adds what the adapter keeps out of logs, and what only this command line can advise.
pub(super) fn explain_adapter_error(
    career: &Career,
    error: career_adapter::Error,
) -> anyhow::Error {
    let context = match (error.career_error(), error.code()) {
        (Some(envelope), _) => format!("{} ({})", envelope.message(), envelope.code()),
        (None, code) if may_want_another_release(code) => {
            let version = &career.release().version;
            format!("wanted Core {version} (--release, or /career-setup in Pi, picks another)")
        }
        (None, _) => "Core gave no result".to_owned(),
    };
    anyhow::Error::new(Error::Core(error)).context(context)
}

pub(super) fn may_want_another_release(code: ErrorCode) -> bool {
    use ErrorCode::{ManagedContractInvalid, RuntimeAcquisitionFailed, RuntimeUnavailable};
    matches!(code, ManagedContractInvalid | RuntimeUnavailable | RuntimeAcquisitionFailed)
}
