use serde::Deserialize;

use super::{
    MALFORMED,
    json::{RawJson, members_of},
};
use crate::{Code, Error};

pub(super) const TOOL: Error = Code::Protocol.because("The model tried to use a tool.");
const RETRY: Error = Code::Protocol.because("Pi was about to send the text again.");
const UNKNOWN: Error = Code::Protocol.because("Pi reported an event that is not known.");

/// An event that a successful turn can hold. Any other fails as it is parsed.
#[derive(Clone, Copy)]
pub(super) enum Event<'a> {
    Session,
    AgentStart,
    TurnStart,
    MessageStart(RawJson<'a>),
    /// Its content is ignored, because deltas need not add up to the final text.
    MessageUpdate,
    MessageEnd(RawJson<'a>),
    TurnEnd(RawJson<'a>),
    /// It holds the array of all messages.
    AgentEnd(RawJson<'a>),
    AgentSettled,
}

/// The members of all events together, because a tagged enum would make serde copy the whole line.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    #[serde(borrow)]
    r#type: RawJson<'a>,
    version: Option<RawJson<'a>>,
    message: Option<RawJson<'a>>,
    messages: Option<RawJson<'a>>,
    assistant_message_event: Option<RawJson<'a>>,
    tool_results: Option<RawJson<'a>>,
    will_retry: Option<RawJson<'a>>,
    aborted: Option<RawJson<'a>>,
}

#[derive(Deserialize)]
struct Update<'a> {
    #[serde(borrow)]
    r#type: RawJson<'a>,
}

impl<'a> Event<'a> {
    pub(super) fn parse(line: &'a [u8]) -> Result<Self, Error> {
        let record: Record = members_of(str::from_utf8(line).map_err(|_| MALFORMED)?)?;
        let required = |member: Option<RawJson<'a>>| member.ok_or(MALFORMED);
        match record.r#type.decode::<String>()?.as_str() {
            "session" => {
                let version: u32 = required(record.version)?.decode()?;
                Code::Protocol.unless(version == 3, "Pi's session is not of version 3.")?;
                Ok(Self::Session)
            }
            "agent_start" => Ok(Self::AgentStart),
            "turn_start" => Ok(Self::TurnStart),
            "message_start" => required(record.message).map(Self::MessageStart),
            "message_update" => {
                required(record.assistant_message_event)?.members::<Update>()?.check()?;
                Ok(Self::MessageUpdate)
            }
            "message_end" => required(record.message).map(Self::MessageEnd),
            "turn_end" => {
                required(record.tool_results)?.each(|_| Err(TOOL))?;
                required(record.message).map(Self::TurnEnd)
            }
            "agent_end" if required(record.will_retry)?.decode()? => Err(RETRY),
            "agent_end" => required(record.messages).map(Self::AgentEnd),
            "agent_settled" if record.aborted.map_or(Ok(false), RawJson::decode)? => {
                Err(Code::Protocol.because("Pi aborted the turn."))
            }
            "agent_settled" => Ok(Self::AgentSettled),
            other if other.starts_with("tool_") => Err(TOOL),
            other if other.starts_with("auto_retry_") => Err(RETRY),
            other if other.starts_with("compaction_") => {
                Err(Code::Protocol.because("Pi began to compact the conversation."))
            }
            _ => Err(UNKNOWN),
        }
    }
}

impl Update<'_> {
    fn check(self) -> Result<(), Error> {
        match self.r#type.decode::<String>()?.split_once('_') {
            Some(("text" | "thinking", "start" | "delta" | "end")) => Ok(()),
            Some(("toolcall", _)) => Err(TOOL),
            _ => Err(UNKNOWN),
        }
    }
}
