use std::{
    cell::{Cell, RefCell},
    sync::Arc,
};

use serde_json::Value;

use super::{
    entry::Entry,
    protocol::{CallResult, Level, Mode, Outgoing, Start},
    relay::Relay,
    tool_summary,
};
use crate::{
    Application, Document, Error, Persistence, Refusal, Session, Settings, Step, Tool, UserAnswer,
    cli::{
        core,
        live_config::{ConfiguredSession, LiveConfig, LoadedConfig, error_for_model},
        output::escape_lines,
    },
    session::Consent,
};

/// One branch of a Pi conversation: its session, and what Pi's entries say of it.
pub(super) struct Conversation<'a> {
    pub(super) relay: &'a Relay,
    pub(super) config: LiveConfig,
    configured: ConfiguredSession,
    recorded: RefCell<Recorded>,
    /// Whether this branch has had an application, even if it has been cleared since.
    pub(super) had_application: Cell<bool>,
    pub(super) raw_tools_active: Cell<bool>,
}

/// The part of a session that outlives this process.
struct Recorded {
    consent: Consent,
    vacancy: Option<Arc<Document>>,
    application: Option<Application>,
}

impl<'a> Conversation<'a> {
    pub(super) fn restore(relay: &'a Relay, config: LiveConfig, start: Start) -> Self {
        let persistence =
            if start.is_saved { Persistence::Persistent } else { Persistence::Transient };
        let configured = ConfiguredSession::new(Settings {
            persistence,
            start_ahead: true,
            ..Settings::default()
        });
        let (session, had_application) = (&configured.session, Cell::new(false));
        for entry in
            start.entries.into_iter().filter_map(|entry| serde_json::from_value(entry).ok())
        {
            match entry {
                Entry::Consent { granted } => session.set_consent(granted),
                Entry::Vacancy { text } => {
                    session.set_vacancy(text.and_then(|text| Document::vacancy(text).ok()));
                }
                Entry::Application { application } => {
                    had_application.set(true);
                    session.set_application(application);
                }
                Entry::Card { .. } => {}
            }
        }
        let recorded = Recorded::of(session).into();
        Self {
            relay,
            config,
            configured,
            recorded,
            had_application,
            raw_tools_active: Cell::new(false),
        }
    }

    pub(super) fn session(&self) -> &Session {
        &self.configured.session
    }

    /// Reads the config file, and brings the session up to date with it.
    pub(super) fn load_config(&self) -> anyhow::Result<Arc<LoadedConfig>> {
        self.config.load().inspect(|loaded| self.configured.update(loaded))
    }

    /// Appends an entry for each change to the session since the last time, whoever made it.
    pub(super) fn record_changes(&self) {
        let old = self.recorded.replace(Recorded::of(self.session()));
        let new = self.recorded.borrow();
        let append = |entry| self.relay.send(&Outgoing::AppendEntry { entry });
        if new.consent != old.consent {
            append(Entry::Consent { granted: new.consent == Consent::Approved });
        }
        if new.application != old.application {
            self.had_application.set(true);
            append(Entry::Application { application: new.application.clone() });
        }
        if new.vacancy_text() != old.vacancy_text() {
            append(Entry::Vacancy { text: new.vacancy_text().map(String::from) });
        }
    }

    /// Shows a result and keeps it in the conversation, unless consent was withdrawn meanwhile.
    pub(super) fn show_card(&self, title: &str, text: &str) {
        if self.session().consent().check().is_err() {
            return;
        }
        let entry = Entry::Card { title: escape_lines(title), text: escape_lines(text) };
        self.relay.send(&Outgoing::AppendEntry { entry });
        if self.relay.mode == Mode::Rpc {
            self.relay.notify(Level::Info, &format!("{title}\n{text}"));
        }
    }

    pub(super) async fn call_tool(&self, name: &str, arguments: Value) -> CallResult {
        match self.try_tool(name, arguments).await {
            Ok(text) => CallResult::Reply { summary: tool_summary::of(&text), text },
            Err(error) => CallResult::Error(error.to_json()),
        }
    }

    async fn try_tool(&self, name: &str, arguments: Value) -> Result<String, Error> {
        let tool = Tool::ALL.iter().find(|tool| tool.name() == name);
        let tool = *tool.ok_or(Refusal::InvalidRequest("There is no such tool."))?;
        let loaded = self.load_config();
        // The user can withdraw consent whatever the state of the config file.
        if let Err(error) = &loaded
            && arguments["command"] != "consent"
        {
            self.relay.notify(Level::Error, &format!("{error:#}"));
            return Err(error_for_model(error));
        }
        let step = self.relay.with_status(self.session().call_or_ask(tool, arguments)).await;
        if let (Ok(loaded), Err(Error::Core(error))) = (loaded, &step)
            && core::may_want_another_release(error.code())
        {
            let advice = core::explain_adapter_error(&loaded.career, error.clone());
            self.relay.notify(Level::Warning, &advice.to_string());
        }
        let question = match step? {
            Step::Reply(reply) => return Ok(reply),
            Step::Ask(question) => question,
        };
        let answer = match self.relay.mode {
            Mode::Headless => UserAnswer::CannotAsk,
            Mode::Tui | Mode::Rpc => match self.relay.confirm(&question.text()).await {
                Some(true) => UserAnswer::Yes,
                Some(false) => UserAnswer::No,
                None => UserAnswer::Dismissed,
            },
        };
        self.session().answer(question, answer).await
    }
}

impl Recorded {
    fn of(session: &Session) -> Self {
        Self {
            consent: session.consent(),
            vacancy: session.vacancy(),
            application: session.application(),
        }
    }

    fn vacancy_text(&self) -> Option<&str> {
        self.vacancy.as_deref().map(Document::text)
    }
}
