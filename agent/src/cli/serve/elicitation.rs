//! Puts a [`Question`] to the user through the client.
//!
//! Before MCP's revision of 2026-07-28, the server sends a request and waits. Since then, it
//! replies that input is required, and the client repeats its own request with the answer.

use rmcp::{
    RoleServer,
    model::{
        ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema,
        InputRequest, InputRequiredResult, InputResponses, ServerRequest,
    },
    service::{PeerRequestOptions, RequestContext},
};
use serde_json::Value;

use crate::{Question, UserAnswer, cli::output::escape_lines};

/// The name of the form, and of its one field.
const FIELD: &str = "agree";

/// How a client can be asked.
pub(super) enum Support {
    None,
    ServerRequest,
    RepeatedRequest,
}

impl Support {
    pub(super) fn of(context: &RequestContext<RoleServer>) -> Self {
        let elicitation = context.client_capabilities().and_then(|it| it.elicitation);
        // A client that names no mode takes forms.
        if !elicitation.is_some_and(|modes| modes.form.is_some() || modes.url.is_none()) {
            Self::None
        } else if context.protocol_version().is_none_or(|version| version.has_initialize()) {
            Self::ServerRequest
        } else {
            Self::RepeatedRequest
        }
    }
}

pub(super) async fn ask(context: &RequestContext<RoleServer>, question: &Question) -> UserAnswer {
    let (peer, cancelled) = (context.peer.clone(), context.ct.clone());
    let request = ServerRequest::ElicitRequest(confirmation_form(question));
    // A task asks, so that it can still close the form when the call is cancelled and dropped.
    let asking = tokio::spawn(async move {
        let options = PeerRequestOptions::no_options();
        let mut sent = peer.send_cancellable_request(request, options).await.ok()?;
        let Some(result) = cancelled.run_until_cancelled(&mut sent.rx).await else {
            return sent.cancel(None).await.ok().and(None);
        };
        serde_json::to_value(result.ok()?.ok()?).ok()
    });
    parse_user_answer(asking.await.ok().flatten())
}

pub(super) fn input_required(form: ElicitRequest, key: String) -> InputRequiredResult {
    InputRequiredResult::new(
        Some([(FIELD.into(), InputRequest::Elicitation(form))].into()),
        Some(key),
    )
}

pub(super) fn repeated_answer(responses: Option<InputResponses>) -> UserAnswer {
    parse_user_answer(responses.and_then(|mut responses| responses.remove(FIELD)))
}

/// It has a field, because some clients accept a form without any and never show it.
pub(super) fn confirmation_form(question: &Question) -> ElicitRequest {
    let schema = ElicitationSchema::builder().required_bool_with(FIELD, |it| it.title("I agree"));
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: escape_lines(&question.text()),
        requested_schema: schema.build_unchecked(),
    })
}

/// Only an explicit yes counts as agreement. An error or a malformed result counts as no answer.
fn parse_user_answer(result: Option<Value>) -> UserAnswer {
    let result = result.and_then(|result| serde_json::from_value::<ElicitResult>(result).ok());
    let Some(ElicitResult { action, content, .. }) = result else { return UserAnswer::Dismissed };
    match (action, content.and_then(|content| content[FIELD].as_bool())) {
        (ElicitationAction::Accept, Some(true)) => UserAnswer::Yes,
        (ElicitationAction::Accept, Some(false)) | (ElicitationAction::Decline, _) => {
            UserAnswer::No
        }
        _ => UserAnswer::Dismissed,
    }
}
