use serde::Deserialize;

use super::{event::Event, json::Json, likeness::Likeness, reply::Reply};
use crate::{Code, Error};

/// One user message and one reply, in the only order that is a success.
pub(super) struct Lifecycle<'a> {
    prompt: &'a str,
    model: &'a str,
    awaiting: Awaiting,
    /// Withheld until Pi has settled.
    answer: String,
}

/// The next event, with the messages that later ones must repeat.
#[derive(Clone, Copy)]
enum Awaiting {
    Session,
    AgentStart,
    TurnStart,
    UserStart,
    UserEnd {
        user: Likeness,
    },
    ReplyStart {
        user: Likeness,
    },
    ReplyEnd {
        user: Likeness,
    },
    TurnEnd {
        user: Likeness,
        reply: Likeness,
    },
    AgentEnd {
        user: Likeness,
        reply: Likeness,
    },
    /// Compaction, and a second run after it, can still follow an `agent_end` without a retry.
    AgentSettled,
    Nothing,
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
        Self { prompt, model, awaiting: Awaiting::Session, answer: String::new() }
    }

    pub(super) fn advance(&mut self, event: Event) -> Result<(), Error> {
        self.awaiting = match (self.awaiting, event) {
            (Awaiting::Session, Event::Session) => Awaiting::AgentStart,
            (Awaiting::AgentStart, Event::AgentStart) => Awaiting::TurnStart,
            (Awaiting::TurnStart, Event::TurnStart) => Awaiting::UserStart,
            (Awaiting::UserStart, Event::MessageStart(message)) => {
                self.check_echo(message)?;
                Awaiting::UserEnd { user: message.likeness()? }
            }
            (Awaiting::UserEnd { user }, Event::MessageEnd(message)) => {
                check_repeat(message, user)?;
                Awaiting::ReplyStart { user }
            }
            (Awaiting::ReplyStart { user }, Event::MessageStart(message)) => {
                Reply::parse(message, self.model)?.check_so_far()?;
                Awaiting::ReplyEnd { user }
            }
            (Awaiting::ReplyEnd { .. }, Event::MessageUpdate) => self.awaiting,
            (Awaiting::ReplyEnd { user }, Event::MessageEnd(message)) => {
                self.answer = Reply::parse(message, self.model)?.answer()?;
                Awaiting::TurnEnd { user, reply: message.likeness()? }
            }
            (Awaiting::TurnEnd { user, reply }, Event::TurnEnd(message)) => {
                check_repeat(message, reply)?;
                Awaiting::AgentEnd { user, reply }
            }
            (Awaiting::AgentEnd { user, reply }, Event::AgentEnd(messages)) => {
                check_repeat(messages, Likeness::of_array([user, reply]))?;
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

    fn check_echo(&self, message: Json) -> Result<(), Error> {
        let echoed = message.decode().is_ok_and(|UserMessage { role, content: [block] }| {
            role == "user" && block.r#type == "text" && block.text == self.prompt
        });
        Code::Protocol.unless(echoed, "Pi's user message is not the text that it was given.")
    }
}

fn check_repeat(repeat: Json, first: Likeness) -> Result<(), Error> {
    Code::Protocol.unless(repeat.likeness()? == first, "Pi's repeat of a message differs from it.")
}
