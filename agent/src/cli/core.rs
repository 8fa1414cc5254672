use anyhow::Result;
use career_adapter::{Career, ErrorCode, Output, Release};
use clap::Args;

use crate::{Error, input::Input};

#[derive(Args)]
pub(super) struct CoreOptions {
    /// The release of Core to accept: a known version, or a release file
    #[arg(long, value_name = "VERSION|FILE", value_parser = Release::select)]
    release: Option<Release>,
}

impl CoreOptions {
    pub(super) fn career(self) -> Career {
        Career::builder().release(self.release.unwrap_or_default()).build()
    }
}

pub(super) async fn call(career: &Career, input: Input) -> Result<Output> {
    try_call(career, input).await.map_err(|error| explain(career, error))
}

pub(super) async fn try_call(
    career: &Career,
    input: Input,
) -> Result<Output, career_adapter::Error> {
    career.call(input.request()?).await
}

/// Adds what the adapter keeps out of logs, and what only this command line can advise.
pub(super) fn explain(career: &Career, error: career_adapter::Error) -> anyhow::Error {
    let context = match (error.career_error(), error.code()) {
        (Some(envelope), _) => format!("{} ({})", envelope.message(), envelope.code()),
        (None, ErrorCode::ManagedContractInvalid | ErrorCode::RuntimeUnavailable) => {
            format!("wanted Core {} (--release picks another)", career.release().version)
        }
        (None, _) => "Core gave no result".to_owned(),
    };
    anyhow::Error::new(Error::Core(error)).context(context)
}
