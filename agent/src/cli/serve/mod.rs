//! `career-agent serve`, the MCP server.

mod transport;

use std::{path::PathBuf, slice};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
        Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
        ToolAnnotations,
    },
    service::{RequestContext, ServerInitializeError},
};
use tokio::sync::mpsc;

use super::{
    core::CoreOptions,
    output::check_written,
    sources::{self, ApplicationOptions, LibraryOptions},
};
use crate::{Error, Persistence, Session, Settings, Tool};
use transport::StdioTransport;

#[derive(Args)]
pub(super) struct Serve {
    /// The vacancy for match and variant-review: text, Markdown or PDF. Read once, at the start
    #[arg(long, value_name = "FILE")]
    vacancy: Option<PathBuf>,
    /// Which tools to offer
    #[arg(long, value_enum, default_value = "managed")]
    tools: Tools,
    /// The client saves no conversation, so no consent is asked for
    #[arg(long)]
    transient: bool,
    #[command(flatten)]
    application: ApplicationOptions,
    #[command(flatten)]
    library: LibraryOptions,
    #[command(flatten)]
    core: CoreOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tools {
    /// career_run
    Managed,
    /// career_run, and the three that pass a document straight to Core
    Raw,
}

/// Serves one connection, whose end drops the session.
struct Server {
    session: Session,
    tools: &'static [Tool],
}

impl Serve {
    pub(super) async fn run(self) -> Result<()> {
        let settings = Settings {
            library: sources::library(self.library.roots()?)?,
            vacancy: sources::optional_vacancy(self.vacancy.as_deref()).await?,
            application: self.application.application(),
            persistence: if self.transient {
                Persistence::Transient
            } else {
                Persistence::Persistent
            },
            start_ahead: true,
        };
        let tools = match self.tools {
            Tools::Managed => slice::from_ref(&Tool::Run),
            Tools::Raw => Tool::ALL,
        };
        let server = Server { session: Session::new(self.core.career(), settings), tools };
        let (failures, mut failed_writes) = mpsc::unbounded_channel();
        let serving = async {
            match server.serve(StdioTransport::new(failures)?).await {
                Ok(running) => running.waiting().await.map(drop).context("the server failed"),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                // rmcp's own message would quote what the client sent.
                Err(_) => anyhow::bail!("the client did not complete the MCP handshake"),
            }
        };
        let ended = tokio::select! {
            Some(error) = failed_writes.recv() => return check_written(Err(error)),
            ended = serving => ended,
        };
        failed_writes.try_recv().map_or(ended, |error| check_written(Err(error)))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let this = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(this)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.iter().copied().map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.tools.iter().find(|tool| tool.name() == request.name);
        let tool = tool.ok_or_else(|| ErrorData::invalid_params("There is no such tool.", None))?;
        let call = self.session.call(*tool, request.arguments.unwrap_or_default().into());
        let answer = context.ct.run_until_cancelled(call).await;
        let cancelled = || Err(Error::Core(career_adapter::ErrorCode::Cancelled.into()));
        Ok(match answer.unwrap_or_else(cancelled) {
            Ok(reply) => CallToolResult::success(vec![ContentBlock::text(reply)]).into(),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_json())]).into(),
        })
    }
}

fn describe(tool: Tool) -> model::Tool {
    // `career_run` is not marked read-only: clients skip their own approval for such tools, and
    // `consent` is the one call that a user should see.
    let hints = ToolAnnotations::new().read_only(tool != Tool::Run).destructive(false);
    model::Tool::new(tool.name(), tool.description(), tool.input_schema())
        .with_annotations(hints.open_world(false))
}
