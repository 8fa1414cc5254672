//! [`Chats`] keeps apart the conversations that share one connection.
//!
//! MCP does not say which chat a call comes from. So `context` makes a session with a random
//! handle, which only the chat that got it can pass back.

use std::{collections::VecDeque, sync::Arc};

use crate::{Handle, Question, Settings, cli::live_config::ConfiguredSession, handle::Kind};

const MAX_CHATS: usize = 32;
const MAX_QUESTIONS: usize = 32;

pub(super) type Chat = Arc<ConfiguredSession>;

#[derive(Default)]
pub(super) struct Chats {
    /// The one that was used last is at the back.
    chats: VecDeque<Chat>,
    /// The questions that a client will answer by repeating its request, each under a random key.
    questions: VecDeque<(Handle, Chat, Question)>,
}

impl Chats {
    pub(super) fn find(&mut self, handle: &str) -> Option<Chat> {
        let is_named =
            |chat: &Chat| chat.session.handle.as_ref().is_some_and(|it| it.as_str() == handle);
        let chat = self.chats.remove(self.chats.iter().position(is_named)?)?;
        Some(self.make_current(chat))
    }

    pub(super) fn start(&mut self, settings: Settings) -> Chat {
        if self.chats.len() == MAX_CHATS
            && let Some(oldest) = self.chats.pop_front()
        {
            oldest.session.reset();
        }
        let mut chat = ConfiguredSession::new(settings);
        chat.session.handle = Some(Handle::random(Kind::Session));
        self.make_current(chat.into())
    }

    /// Only the current chat keeps a process waiting.
    fn make_current(&mut self, chat: Chat) -> Chat {
        self.chats.iter().for_each(|other| other.session.end_standby());
        self.chats.push_back(chat.clone());
        chat
    }

    /// Keeps a question, and gives the key that takes it back.
    pub(super) fn keep_question(&mut self, chat: Chat, question: Question) -> String {
        if self.questions.len() == MAX_QUESTIONS {
            self.questions.pop_front();
        }
        let key = Handle::random(Kind::Session);
        self.questions.push_back((key.clone(), chat, question));
        key.to_string()
    }

    pub(super) fn take_question(&mut self, key: &str) -> Option<(Chat, Question)> {
        let index = self.questions.iter().position(|(kept, ..)| kept.as_str() == key)?;
        self.questions.remove(index).map(|(_, chat, question)| (chat, question))
    }
}
