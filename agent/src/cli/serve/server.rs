use std::sync::{Mutex, MutexGuard, PoisonError};

use career_adapter::ErrorCode;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
        Implementation, JsonObject, ListToolsResult, PaginatedRequestParams,
        ProgressNotificationParam, ServerCapabilities, ServerConfig, ToolAnnotations,
    },
    service::RequestContext,
};
use serde_json::json;

use super::{
    chats::{Chat, Chats},
    elicitation::{self, Support},
};
use crate::{
    Error, Refusal, Session, Settings, Step, Tool, UserAnswer,
    cli::{
        live_config::{LiveConfig, error_for_model},
        progress,
    },
};

/// The member of `career_run` that names the chat's session.
const SESSION: &str = "session";

/// Serves one connection, whose end drops every session.
pub(super) struct Server {
    config: LiveConfig,
    /// What each new chat starts with.
    settings: Settings,
    tools: &'static [Tool],
    chats: Mutex<Chats>,
}

impl Server {
    pub(super) fn new(config: LiveConfig, settings: Settings, tools: &'static [Tool]) -> Self {
        Self { config, settings, tools, chats: Mutex::default() }
    }

    async fn call(
        &self,
        tool: Tool,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, Error> {
        let asked = request.request_state.and_then(|key| self.chats().take_question(&key));
        if let Some((chat, question)) = asked {
            let answer = elicitation::repeated_answer(request.input_responses);
            return chat.session.answer(question, answer).await.map(success);
        }
        let mut arguments = request.arguments.unwrap_or_default();
        let loaded = self.config.load().map_err(|cause| error_for_model(&cause));
        if tool != Tool::Run {
            let session = Session::new(loaded?.career.clone(), Settings::default());
            return with_progress(session.call(tool, arguments.into()), context).await.map(success);
        }
        let chat = self.chat(&mut arguments)?;
        // The user can withdraw consent whatever the state of the config file.
        if !has_command(&arguments, "consent") {
            chat.update(&loaded?);
        }
        let step = chat.session.call_or_ask(tool, arguments.into());
        let question = match with_progress(step, context).await? {
            Step::Reply(reply) => return Ok(success(reply)),
            Step::Ask(question) => question,
        };
        let answer = match Support::of(context) {
            Support::None => UserAnswer::CannotAsk,
            Support::ServerRequest => elicitation::ask(context, &question).await,
            Support::RepeatedRequest => {
                let form = elicitation::confirmation_form(&question);
                let key = self.chats().keep_question(chat, question);
                return Ok(elicitation::input_required(form, key).into());
            }
        };
        chat.session.answer(question, answer).await.map(success)
    }

    /// Takes the session's handle out of the arguments. Only `context` may come without a live one.
    fn chat(&self, arguments: &mut JsonObject) -> Result<Chat, Refusal> {
        let mut chats = self.chats();
        match arguments.remove(SESSION).and_then(|handle| chats.find(handle.as_str()?)) {
            Some(chat) => Ok(chat),
            None if has_command(arguments, "context") => Ok(chats.start(self.settings.clone())),
            None => Err(Refusal::SessionNotFound),
        }
    }

    fn chats(&self) -> MutexGuard<'_, Chats> {
        self.chats.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let this = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(this)
            .with_instructions(include_str!("instructions.md"))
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
        let response = context.ct.run_until_cancelled(self.call(*tool, request, &context)).await;
        let response = response.unwrap_or_else(|| Err(Error::Core(ErrorCode::Cancelled.into())));
        Ok(response.unwrap_or_else(|error| {
            CallToolResult::error(vec![ContentBlock::text(error.to_json())]).into()
        }))
    }
}

fn has_command(arguments: &JsonObject, name: &str) -> bool {
    arguments.get("command").is_some_and(|command| command == name)
}

fn success(reply: String) -> CallToolResponse {
    CallToolResult::success(vec![ContentBlock::text(reply)]).into()
}

/// Sends progress if the client asked for it, which also keeps it from giving up on a download.
async fn with_progress<T>(
    work: impl Future<Output = T>,
    context: &RequestContext<RoleServer>,
) -> T {
    let Some(token) = context.meta.get_progress_token() else { return work.await };
    let report = |count: u32| {
        let progress = ProgressNotificationParam::new(token.clone(), count.into());
        // The transport reports a write that failed.
        async { drop(context.peer.notify_progress(progress.with_message(progress::MESSAGE)).await) }
    };
    progress::with_progress_reports(work, report).await
}

fn describe(tool: Tool) -> model::Tool {
    let mut schema = tool.input_schema();
    if tool == Tool::Run {
        let description = "From context. Required after it.";
        schema["properties"][SESSION] = json!({"type": "string", "description": description});
    }
    // `career_run` is not marked read-only: clients skip their own approval for such tools, and a
    // user should see `consent` and `save`.
    let hints = ToolAnnotations::new().read_only(tool != Tool::Run).destructive(false);
    model::Tool::new(tool.name(), tool.description(), schema)
        .with_annotations(hints.open_world(false))
}
