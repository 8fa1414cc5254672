use serde::{Deserialize, de::IgnoredAny};

use super::{event::Event, hash::JsonHash, json::RawJson, reply::AssistantMessage};
use crate::{Code, Error};

/// Checks that events come in the order of one successful turn: one user message and one reply.
pub(super) struct Lifecycle<'a> {
    /// Set if a system message must come first.
    pub(super) system_prompt: Option<&'a str>,
    prompt: &'a str,
    model: &'a str,
    awaiting: Awaiting,
    /// The hash of the messages so far, which `agent_end` must repeat.
    messages: JsonHash,
    /// It is withheld until Pi has settled.
    answer: String,
}

/// The next event, with the hash of the message that it must repeat.
#[derive(Clone, Copy)]
enum Awaiting {
    Session,
    AgentStart,
    TurnStart,
    SystemStart,
    SystemEnd(JsonHash),
    UserStart,
    UserEnd(JsonHash),
    ReplyStart,
    ReplyEnd,
    TurnEnd(JsonHash),
    AgentEnd,
    /// Compaction, and a second run after it, can still follow an `agent_end` without a retry.
    AgentSettled,
    Nothing,
}

/// Any other member would declare tools.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SystemMessage {
    role: String,
    content: String,
    sections: Sections,
    #[serde(rename = "timestamp")]
    _timestamp: IgnoredAny,
}

/// Pi adds the model's name and the working directory. Any other section would be a context file, a
/// skill or an MCP server's instructions.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sections {
    preamble: String,
    #[serde(rename = "model")]
    _model: IgnoredAny,
    #[serde(rename = "cwd")]
    _cwd: IgnoredAny,
}

#[derive(Deserialize)]
struct UserMessage {
    role: String,
    content: [UserText; 1],
}

#[derive(Deserialize)]
struct UserText {
    r#type: String,
    text: String,
}

impl<'a> Lifecycle<'a> {
    pub(super) fn new(prompt: &'a str, model: &'a str) -> Self {
        let (awaiting, messages) = (Awaiting::Session, JsonHash::of_empty_array());
        Self { system_prompt: None, prompt, model, awaiting, messages, answer: String::new() }
    }

    pub(super) fn advance(&mut self, event: Event) -> Result<(), Error> {
        self.awaiting = match (self.awaiting, event) {
            (Awaiting::Session, Event::Session) => Awaiting::AgentStart,
            (Awaiting::AgentStart, Event::AgentStart) => Awaiting::TurnStart,
            (Awaiting::TurnStart, Event::TurnStart) => {
                self.system_prompt.map_or(Awaiting::UserStart, |_| Awaiting::SystemStart)
            }
            (Awaiting::SystemStart, Event::MessageStart(message)) => {
                self.check_system_message(message)?;
                Awaiting::SystemEnd(self.record(message)?)
            }
            (Awaiting::SystemEnd(first), Event::MessageEnd(message)) => {
                check_repeat(message, first)?;
                Awaiting::UserStart
            }
            (Awaiting::UserStart, Event::MessageStart(message)) => {
                self.check_user_message(message)?;
                Awaiting::UserEnd(self.record(message)?)
            }
            (Awaiting::UserEnd(first), Event::MessageEnd(message)) => {
                check_repeat(message, first)?;
                Awaiting::ReplyStart
            }
            (Awaiting::ReplyStart, Event::MessageStart(message)) => {
                AssistantMessage::parse(message, self.model)?.check_so_far()?;
                Awaiting::ReplyEnd
            }
            (Awaiting::ReplyEnd, Event::MessageUpdate) => self.awaiting,
            (Awaiting::ReplyEnd, Event::MessageEnd(message)) => {
                self.answer = AssistantMessage::parse(message, self.model)?.answer()?;
                Awaiting::TurnEnd(self.record(message)?)
            }
            (Awaiting::TurnEnd(first), Event::TurnEnd(message)) => {
                check_repeat(message, first)?;
                Awaiting::AgentEnd
            }
            (Awaiting::AgentEnd, Event::AgentEnd(messages)) => {
                check_repeat(messages, self.messages)?;
                Awaiting::AgentSettled
            }
            (Awaiting::AgentSettled, Event::AgentSettled) => Awaiting::Nothing,
            _ => {
                return Err(Code::Protocol.because("Pi's events are not in the order of one turn."));
            }
        };
        Ok(())
    }

    pub(super) fn finish(self) -> Result<String, Error> {
        let settled = matches!(self.awaiting, Awaiting::Nothing);
        Code::Protocol.unless(settled, "Pi's output ended before the turn was complete.")?;
        Ok(self.answer)
    }

    /// Adds `message` to the conversation, and returns its hash.
    fn record(&mut self, message: RawJson) -> Result<JsonHash, Error> {
        message.hash().inspect(|hash| self.messages = self.messages.followed_by(*hash))
    }

    fn check_system_message(&self, message: RawJson) -> Result<(), Error> {
        let is_ours =
            message.decode().is_ok_and(|SystemMessage { role, content, sections, .. }| {
                role == "system"
                    && content.is_empty()
                    && Some(&*sections.preamble) == self.system_prompt
            });
        Code::Protocol.unless(is_ours, "Pi's system message is not the action's prompt alone.")
    }

    fn check_user_message(&self, message: RawJson) -> Result<(), Error> {
        let echoed = message.decode().is_ok_and(|UserMessage { role, content: [block] }| {
            role == "user" && block.r#type == "text" && block.text == self.prompt
        });
        Code::Protocol.unless(echoed, "Pi's user message is not the text that it was given.")
    }
}

fn check_repeat(repeat: RawJson, first: JsonHash) -> Result<(), Error> {
    Code::Protocol.unless(repeat.hash()? == first, "Pi's repeat of a message differs from it.")
}
