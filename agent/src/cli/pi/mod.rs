//! `career-agent pi`, the other end of the Pi package's relay.
//!
//! One process serves one branch of one conversation. The relay sends `start` with what Pi has kept
//! of it, then forwards each tool call and slash command. While these run, this side asks the relay
//! to show dialogs and to append entries. The messages are in [`protocol`].

mod commands;
mod conversation;
mod entry;
mod protocol;
mod relay;
mod tool_summary;

use std::collections::HashMap;

use anyhow::{Result, bail};
use clap::Args;
use futures_util::{StreamExt, stream::FuturesUnordered};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{
    json_lines::{self, Unreadable},
    live_config::LiveConfig,
    output::stdout_write_error,
};
use crate::{Error, Refusal, Tool};
use conversation::Conversation;
use protocol::{Call, CallResult, Incoming, Outgoing, ToolDefinition};
use relay::Relay;

#[derive(Args)]
pub(super) struct Pi {
    #[command(flatten)]
    config: LiveConfig,
}

impl Pi {
    /// Runs until stdin ends, which drops every running call and so ends its Core.
    pub(super) async fn run(self) -> Result<()> {
        let mut input = json_lines::from_stdin()?;
        let (id, start) = match input.recv().await {
            Some(Ok(Incoming::Start { id, start })) => (id, start),
            Some(_) => bail!("the first message must be the `start` of this version's Pi package"),
            None => return Ok(()),
        };
        let (failures, mut failed_writes) = mpsc::unbounded_channel();
        let relay = &Relay::new(start.mode, failures);
        let conversation = &Conversation::restore(relay, self.config, start);
        let tools = Tool::ALL.iter().copied().map(ToolDefinition::of).collect();
        relay.send(&Outgoing::Started { id, tools, commands: commands::definitions() });

        let mut running = FuturesUnordered::new();
        let mut aborts = HashMap::new();
        loop {
            let message = tokio::select! {
                Some(error) = failed_writes.recv() => return Err(stdout_write_error(error)),
                Some((id, result)) = running.next() => {
                    aborts.remove(&id);
                    conversation.record_changes();
                    relay.send(&Outgoing::Done { id, result });
                    continue;
                }
                message = input.recv() => message,
            };
            match message {
                Some(Ok(Incoming::Call { id, call })) => {
                    let abort = CancellationToken::new();
                    aborts.insert(id.clone(), abort.clone());
                    running.push(async move { (id, answer(conversation, call, abort).await) });
                }
                Some(Ok(Incoming::Abort { id })) => {
                    aborts.get(&id).inspect(|abort| abort.cancel());
                }
                Some(Ok(Incoming::Answer { id, value })) => drop(relay.deliver(&id, value)),
                Some(Err(Unreadable { id: Some(Value::String(id)), .. })) => {
                    if !relay.deliver(&id, None) {
                        let error = Error::from(Refusal::InvalidRequest(Unreadable::MESSAGE));
                        relay.send(&Outgoing::Done {
                            id,
                            result: CallResult::Error(error.to_json()),
                        });
                    }
                }
                Some(_) => bail!("the Pi package sent a message that this version does not know"),
                None => {
                    return failed_writes
                        .try_recv()
                        .map_or(Ok(()), |error| Err(stdout_write_error(error)));
                }
            }
        }
    }
}

async fn answer(
    conversation: &Conversation<'_>,
    call: Call,
    abort: CancellationToken,
) -> CallResult {
    let answering = async {
        match call {
            Call::Tool { name, arguments } => conversation.call_tool(&name, arguments).await,
            Call::Command { name, text } => {
                Box::pin(commands::run(conversation, name, text.trim())).await
            }
        }
    };
    let cancelled = || Error::Core(career_adapter::ErrorCode::Cancelled.into()).to_json();
    abort.run_until_cancelled(answering).await.unwrap_or_else(|| CallResult::Error(cancelled()))
}
