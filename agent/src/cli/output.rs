use std::{
    fmt::{self, Display},
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use process_boundary::{stderr, stdout};
use serde::{Deserialize, Serialize};
use serde_json::{json, value::RawValue};
use tabwriter::TabWriter;

use crate::{Application, Error, Notice};

/// What a subcommand found. Its serialised form is what `--json` prints.
pub(super) trait Report: Serialize {
    fn write(&self, page: &mut Page);
}

#[derive(Clone, Copy)]
pub(super) enum Style {
    Text,
    Json,
}

impl Style {
    pub(super) fn print(self, report: &impl Report) -> Result<()> {
        let text = match self {
            Self::Json => serde_json::to_string(report)? + "\n",
            Self::Text => Page::text_of(|page| report.write(page)),
        };
        stdout().write_all(text.as_bytes()).map_err(stdout_write_error)
    }

    /// Prints the cause of a failure, unless the reader left on purpose, as `head` does.
    pub(super) fn exit_status(self, result: Result<()>) -> ExitCode {
        let Err(error) = result else { return ExitCode::SUCCESS };
        if error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe) {
            self.print_error(&error);
        }
        ExitCode::FAILURE
    }

    fn print_error(self, error: &anyhow::Error) {
        #[derive(Serialize)]
        #[serde(tag = "schema_version", rename = "career.agent_error.v1")]
        struct ErrorReport {
            message: String,
        }
        let message = format!("{error:#}");
        let line = match (self, error.downcast_ref::<Error>()) {
            (Self::Text, _) => format!("error: {}", Escaped(&message)),
            (Self::Json, Some(error)) => error.to_json(),
            (Self::Json, None) => {
                serde_json::to_string(&ErrorReport { message }).expect("it is one string")
            }
        };
        // With stderr gone too, the exit status is all that is left.
        let _ = writeln!(stderr(), "{line}");
    }
}

/// The error of a write to stdout.
pub(super) fn stdout_write_error(error: io::Error) -> anyhow::Error {
    anyhow::Error::new(error).context("cannot write to stdout")
}

/// Text for a terminal. The cells of consecutive rows line up.
pub(super) struct Page(String);

impl Page {
    /// What `write` puts on a new page, with its columns lined up.
    pub(super) fn text_of(write: impl FnOnce(&mut Self)) -> String {
        let mut page = Self(String::new());
        write(&mut page);
        let mut aligned = TabWriter::new(Vec::new());
        aligned.write_all(page.0.as_bytes()).expect("a vector takes every write");
        let bytes = aligned.into_inner().expect("a vector takes every write");
        String::from_utf8(bytes).expect("only spaces were added")
    }

    pub(super) fn row(&mut self, cells: &[&dyn Display]) {
        let cells: Vec<_> =
            cells.iter().map(|cell| Escaped(&cell.to_string()).to_string()).collect();
        self.0 += cells.join("\t").trim_end();
        self.0.push('\n');
    }

    pub(super) fn line(&mut self, line: impl Display) {
        self.row(&[&line]);
    }

    /// Adds a titled list after a blank line, or nothing if it is empty.
    pub(super) fn list(&mut self, title: &str, items: impl IntoIterator<Item = impl Display>) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.line("");
                self.line(title);
            }
            self.line(format_args!("- {item}"));
        }
    }

    pub(super) fn vacancy(&mut self, label: &str, application: Option<&Application>) {
        self.row(&[&"Vacancy", &label]);
        if let Some(application) = application {
            self.row(&[&"Application", &describe_application(application)]);
        }
    }

    pub(super) fn notices(&mut self, notices: &[Notice]) {
        self.list("Passed over", notices);
    }

    /// Lists each distinct warning of Core's, once.
    pub(super) fn warnings<'a>(&mut self, warnings: impl IntoIterator<Item = &'a Box<RawValue>>) {
        #[derive(Deserialize)]
        struct Warning {
            message: String,
        }
        let mut messages = Vec::new();
        for json in warnings.into_iter().map(|warning| warning.get()) {
            let message = serde_json::from_str(json).map_or(json.into(), |it: Warning| it.message);
            if !messages.contains(&message) {
                messages.push(message);
            }
        }
        self.list("Warnings", messages);
    }
}

/// An application as one line, such as "Data Engineer at Tidewater (applied)".
pub(super) fn describe_application(Application { company, role, status }: &Application) -> String {
    let parts: Vec<_> = role.iter().chain(company).map(String::as_str).collect();
    let status = status.map(|status| format!(" ({})", variant_as_words(status)));
    parts.join(" at ") + &status.unwrap_or_default()
}

/// Text of several lines, each [`Escaped`], with a space for each tab.
pub(super) fn escape_lines(text: &str) -> String {
    let text = text.replace('\t', " ");
    text.lines().map(|line| Escaped(line).to_string()).collect::<Vec<_>>().join("\n")
}

/// The serialised name of an enum's variant, as words.
pub(super) fn variant_as_words(variant: impl Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().replace('_', " ")
}

/// Displays text with its control characters escaped, so that it cannot steer a terminal. The
/// escapes are JSON's, so a line of JSON keeps its meaning.
pub(super) struct Escaped<'a>(pub(super) &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if c.is_control() || reorders_text {
                write!(f, "\\u{:04x}", u32::from(c))
            } else {
                fmt::Write::write_char(f, c)
            }
        })
    }
}
