use serde::Deserialize;

use super::{
    MALFORMED,
    event::TOOL,
    json::{RawJson, members_of},
};
use crate::{
    Code, Error,
    limits::LIMITS,
    pi::{API, PROVIDER},
    source::is_blank,
};

const FAILED: Error = Code::Protocol
    .because("The request to the provider failed. Check Pi's sign-in, the network and your quota.");
const TOO_LONG: Error = Code::Limit.because("The answer is over 128 KiB.");

/// A message from the chosen model that reports no error.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct AssistantMessage<'a> {
    #[serde(borrow)]
    role: RawJson<'a>,
    provider: RawJson<'a>,
    api: RawJson<'a>,
    model: RawJson<'a>,
    content: RawJson<'a>,
    stop_reason: RawJson<'a>,
    error_message: Option<RawJson<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Block<'a> {
    #[serde(borrow)]
    r#type: RawJson<'a>,
    text: Option<RawJson<'a>>,
    text_signature: Option<RawJson<'a>>,
}

/// What a text block's signature holds, as JSON inside a string.
#[derive(Deserialize)]
struct Signature {
    v: u32,
    #[serde(rename = "id")]
    _id: String,
    phase: Option<Phase>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    Commentary,
    FinalAnswer,
}

impl<'a> AssistantMessage<'a> {
    pub(super) fn parse(message: RawJson<'a>, model: &str) -> Result<Self, Error> {
        let reply: Self = message.members()?;
        Code::Protocol.unless(
            reply.role.is("assistant")
                && reply.provider.is(PROVIDER)
                && reply.api.is(API)
                && reply.model.is(model),
            "The reply is not from the confirmed provider and model.",
        )?;
        if reply.error_message.is_some() { Err(FAILED) } else { Ok(reply) }
    }

    /// A reply that has just started may be anything from empty to finished, depending on timing.
    pub(super) fn check_so_far(self) -> Result<(), Error> {
        if !self.stop_reason.is("pending") {
            self.check_stopped()?;
        }
        self.each_text(|_| Ok(()))
    }

    /// The blocks marked as the final answer if there are any, otherwise all but commentary.
    pub(super) fn answer(self) -> Result<String, Error> {
        self.check_stopped()?;
        let mut has_final = false;
        self.each_text(|block| {
            has_final |= matches!(block.phase()?, Some(Phase::FinalAnswer));
            Ok(())
        })?;
        let mut answer = String::new();
        self.each_text(|block| {
            if let (Some(Phase::FinalAnswer), _) | (None, false) = (block.phase()?, has_final) {
                answer += &block.text()?;
            }
            if answer.len() > LIMITS.response_bytes { Err(TOO_LONG) } else { Ok(()) }
        })?;
        Code::Protocol.unless(!is_blank(&answer), "The model's answer is blank.")?;
        Ok(answer)
    }

    fn check_stopped(&self) -> Result<(), Error> {
        match self.stop_reason.decode::<String>()?.as_str() {
            "stop" => Ok(()),
            "toolUse" => Err(TOOL),
            "length" => Err(Code::Protocol.because("The answer was cut at the model's own limit.")),
            _ => Err(FAILED),
        }
    }

    fn each_text(&self, mut visit: impl FnMut(Block) -> Result<(), Error>) -> Result<(), Error> {
        self.content.each(|block| {
            let block: Block = block.members()?;
            match block.r#type.decode::<String>()?.as_str() {
                "text" => visit(block),
                "thinking" => Ok(()),
                "toolCall" => Err(TOOL),
                _ => Err(Code::Protocol.because("The reply holds something other than text.")),
            }
        })
    }
}

impl Block<'_> {
    fn text(&self) -> Result<String, Error> {
        let text = Some(self.text.ok_or(MALFORMED)?).filter(|text| text.is_small());
        let text = text.ok_or(TOO_LONG)?.decode();
        text.map_err(|_| Code::Protocol.because("The answer is not valid Unicode text."))
    }

    fn phase(&self) -> Result<Option<Phase>, Error> {
        match self.text_signature.map(RawJson::decode::<String>).transpose()? {
            Some(signature) if signature.starts_with('{') => match members_of(&signature) {
                Ok(Signature { v: 1, phase, .. }) => Ok(phase),
                _ => Err(Code::Protocol.because("A text's signature is of an unknown form.")),
            },
            // An older signature is a bare id.
            _ => Ok(None),
        }
    }
}
