//! The slash commands. None of them calls a model.

mod application;
mod common;
mod score;
mod setup;
mod tailor;

use super::{
    conversation::Conversation,
    protocol::{CallResult, CommandDefinition, Level, Mode, Outgoing, SlashCommand},
};
use crate::{Tool, cli::output::escape_lines};
use common::{Stop, fail};

const ALL: [SlashCommand; 10] = {
    use SlashCommand::*;
    [Setup, Library, Application, Vacancy, Match, Analyze, Workbench, Review, Save, Tools]
};

pub(super) fn definitions() -> Vec<CommandDefinition> {
    ALL.into_iter().map(definition).collect()
}

fn definition(name: SlashCommand) -> CommandDefinition {
    let (description, words): (_, &[_]) = match name {
        SlashCommand::Setup => ("Choose your resume folders and other settings", &["status"]),
        SlashCommand::Library => {
            ("List your resumes, and the files that cannot be used", &["status"])
        }
        SlashCommand::Application => {
            ("Note the company, the role and the status", &["status", "clear"])
        }
        SlashCommand::Vacancy => ("Paste, view or clear the vacancy", &["status", "clear"]),
        SlashCommand::Match => ("Rank your resumes against the vacancy", &[]),
        SlashCommand::Analyze => ("Score one resume", &[]),
        SlashCommand::Workbench => ("Write a prompt about a resume, for you to send", &[]),
        SlashCommand::Review => ("Choose among the changes that the model proposed", &[]),
        SlashCommand::Save => ("Save a tailored resume as a new file", &[]),
        SlashCommand::Tools => {
            ("Show or hide the raw Career Core tools", &["managed", "raw", "status"])
        }
    };
    CommandDefinition { name, description, words }
}

pub(super) async fn run(
    conversation: &Conversation<'_>,
    name: SlashCommand,
    text: &str,
) -> CallResult {
    if let Err(Stop::Failed(error)) = dispatch(conversation, name, text).await {
        let message = format!("{error:#}");
        // Without a screen a notice would go nowhere, and Pi prints an error on stderr.
        if conversation.relay.mode == Mode::Headless {
            return CallResult::Error(escape_lines(&message));
        }
        conversation.relay.notify(Level::Error, &message);
    }
    CallResult::Reply { text: String::new(), summary: String::new() }
}

async fn dispatch(
    conversation: &Conversation<'_>,
    name: SlashCommand,
    text: &str,
) -> Result<(), Stop> {
    let words = definition(name).words;
    if !(words.is_empty() || text.is_empty() || words.contains(&text)) {
        return fail(format!("This command takes nothing, or one of: {}.", words.join(", ")));
    }
    let shows_nothing = words.contains(&text) && text != "status";
    if conversation.relay.mode == Mode::Headless && !shows_nothing {
        return fail("This command needs Pi's terminal interface or its RPC mode.");
    }
    match name {
        SlashCommand::Setup => setup::setup(conversation, text).await,
        SlashCommand::Library => setup::library(conversation, text).await,
        SlashCommand::Application => application::application(conversation, text).await,
        SlashCommand::Vacancy => application::vacancy(conversation, text).await,
        SlashCommand::Match => score::rank(conversation, text).await,
        SlashCommand::Analyze => score::analyze(conversation, text).await,
        SlashCommand::Workbench => score::workbench(conversation, text).await,
        SlashCommand::Review => tailor::review(conversation, text).await,
        SlashCommand::Save => tailor::save(conversation, text).await,
        SlashCommand::Tools => {
            tools(conversation, text);
            Ok(())
        }
    }
}

fn tools(conversation: &Conversation, word: &str) {
    let Conversation { relay, raw_tools_active, .. } = conversation;
    if let "managed" | "raw" = word {
        raw_tools_active.set(word == "raw");
        let names =
            Tool::ALL.iter().filter(|tool| **tool != Tool::Run).map(|it| it.name()).collect();
        relay.send(&Outgoing::SetToolsActive { names, active: raw_tools_active.get() });
    }
    let status = match raw_tools_active.get() {
        true => "raw: the model has career_run and the three raw tools.",
        false => "managed: the model has only career_run.",
    };
    relay.notify(Level::Info, &format!("The career tools are {status}"));
}
