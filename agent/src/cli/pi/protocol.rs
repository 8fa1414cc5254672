//! The messages between the relay and this program. `pi/protocol.d.ts` has the same types.
//!
//! Each side makes a random id for what it asks, and the other repeats it in its answer.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::entry::Entry;
use crate::Tool;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Incoming {
    Start {
        id: String,
        #[serde(flatten)]
        start: Start,
    },
    Call {
        id: String,
        call: Call,
    },
    /// The user has stopped the call with this id.
    Abort {
        id: String,
    },
    /// What the user chose or wrote in a dialog, or nothing if they closed it.
    Answer {
        id: String,
        value: Option<String>,
    },
}

#[derive(Deserialize)]
pub(super) struct Start {
    pub(super) mode: Mode,
    /// Whether Pi keeps this conversation in a file.
    pub(super) is_saved: bool,
    /// The branch's entries of this package, oldest first. A later version may have written some.
    pub(super) entries: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mode {
    /// Pi's own terminal interface, which also draws entries.
    Tui,
    /// Another program shows the dialogs and notices.
    Rpc,
    /// Print and JSON mode, in which nobody can be asked.
    #[serde(other)]
    Headless,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Call {
    Tool { name: String, arguments: Value },
    Command { name: SlashCommand, text: String },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum SlashCommand {
    #[serde(rename = "career-setup")]
    Setup,
    #[serde(rename = "career-library")]
    Library,
    #[serde(rename = "career-application")]
    Application,
    #[serde(rename = "career-vacancy")]
    Vacancy,
    #[serde(rename = "career-match")]
    Match,
    #[serde(rename = "career-analyze")]
    Analyze,
    #[serde(rename = "career-workbench")]
    Workbench,
    #[serde(rename = "career-review")]
    Review,
    #[serde(rename = "career-save")]
    Save,
    #[serde(rename = "career-tools")]
    Tools,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Outgoing<'a> {
    Started {
        id: String,
        tools: Vec<ToolDefinition>,
        commands: Vec<CommandDefinition>,
    },
    Done {
        id: String,
        result: CallResult,
    },
    /// The relay answers when the user has.
    Dialog {
        id: &'a str,
        title: String,
        dialog: Dialog,
    },
    /// Closes a dialog whose answer is no longer wanted.
    Dismiss {
        id: &'a str,
    },
    Notify {
        level: Level,
        text: String,
    },
    Status {
        text: Option<&'a str>,
    },
    SetEditorText {
        text: String,
    },
    AppendEntry {
        entry: Entry,
    },
    SetToolsActive {
        names: Vec<&'a str>,
        active: bool,
    },
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Dialog {
    Select { options: Vec<String> },
    Input,
    Editor { text: String },
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Level {
    Info,
    Warning,
    Error,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum CallResult {
    /// A tool's JSON for the model, and a line about it for the user. A command has neither.
    Reply {
        text: String,
        summary: String,
    },
    Error(String),
}

#[derive(Serialize)]
pub(super) struct ToolDefinition {
    name: &'static str,
    description: &'static str,
    parameters: Map<String, Value>,
    /// Whether a conversation starts with it.
    active: bool,
}

#[derive(Serialize)]
pub(super) struct CommandDefinition {
    pub(super) name: SlashCommand,
    pub(super) description: &'static str,
    /// The words that it takes, for Pi to complete.
    pub(super) words: &'static [&'static str],
}

impl ToolDefinition {
    pub(super) fn of(tool: Tool) -> Self {
        let (name, description) = (tool.name(), tool.description());
        Self { name, description, parameters: tool.input_schema(), active: tool == Tool::Run }
    }
}
