//! `corpus` prints the built-in corpus, so that a request which a report names can be looked at.

use std::process::ExitCode;

use anyhow::{Context, Result};
use career_cases::corpus::{self, Request};

use super::stdout::print;

#[derive(clap::Args)]
pub(super) struct Corpus {
    /// Print only this request's document, such as that of corpus/match/close-fit/12
    name: Option<String>,
}

impl Corpus {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let mut requests = corpus::Corpus::built_in().requests(None);
        if let Some(name) = self.name {
            let request = requests.find(|request| request.name == name);
            let request = request.with_context(|| format!("the corpus has no request {name}"))?;
            print(request.json + "\n")?;
        } else {
            requests.try_for_each(|Request { name, operation, json }| {
                print(
                    format!(r#"{{"name":"{name}","operation":"{operation}","input":{json}}}"#)
                        + "\n",
                )
            })?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
