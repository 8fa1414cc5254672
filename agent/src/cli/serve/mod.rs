//! `career-agent serve`, the MCP server.

mod chats;
mod elicitation;
mod server;
mod transport;

use std::{path::PathBuf, slice};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use rmcp::{ServiceExt, service::ServerInitializeError};
use tokio::sync::mpsc;

use super::{
    config,
    live_config::LiveConfig,
    output::stdout_write_error,
    sources::{self, ApplicationOptions},
};
use crate::{Persistence, Settings, Tool};
use server::Server;
use transport::StdioTransport;

#[derive(Args)]
pub(super) struct Serve {
    /// The vacancy that each chat starts with. A model can set another for its own chat
    #[arg(long, value_name = "FILE")]
    vacancy: Option<PathBuf>,
    /// The folder for saved variants. A model may save there even if the client cannot ask you
    #[arg(long, value_name = "DIR")]
    variants: Option<PathBuf>,
    /// Which tools to offer
    #[arg(long, value_enum, default_value = "managed")]
    tools: Tools,
    /// The client saves no conversation, so no consent is asked for
    #[arg(long)]
    transient: bool,
    #[command(flatten)]
    application: ApplicationOptions,
    #[command(flatten)]
    config: LiveConfig,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tools {
    /// career_run
    Managed,
    /// career_run, and the three that pass a document straight to Core
    Raw,
}

impl Serve {
    pub(super) async fn run(self) -> Result<()> {
        // A bad option or config file is reported now, where the user can see it.
        self.config.load()?;
        let from_stdin = self.vacancy.as_ref().is_some_and(|path| path.as_os_str() == "-");
        anyhow::ensure!(!from_stdin, "stdin carries MCP here, so the vacancy must be a file");
        let settings = Settings {
            vacancy: sources::optional_vacancy(self.vacancy.as_deref()).await?,
            application: self.application.application(),
            persistence: if self.transient {
                Persistence::Transient
            } else {
                Persistence::Persistent
            },
            start_ahead: true,
            variants_folder: self.variants.as_deref().map(config::variants_folder).transpose()?,
            save_without_asking: self.variants.is_some(),
            ..Settings::default()
        };
        let tools = match self.tools {
            Tools::Managed => slice::from_ref(&Tool::Run),
            Tools::Raw => Tool::ALL,
        };
        let server = Server::new(self.config, settings, tools);
        let (failures, mut failed_writes) = mpsc::unbounded_channel();
        let serving = async {
            match Box::pin(server.serve(StdioTransport::new(failures)?)).await {
                Ok(running) => running.waiting().await.map(drop).context("the server failed"),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                // rmcp's own message would quote what the client sent.
                Err(_) => anyhow::bail!("the client did not complete the MCP handshake"),
            }
        };
        let ended = tokio::select! {
            Some(error) = failed_writes.recv() => return Err(stdout_write_error(error)),
            ended = serving => ended,
        };
        failed_writes.try_recv().map_or(ended, |error| Err(stdout_write_error(error)))
    }
}
