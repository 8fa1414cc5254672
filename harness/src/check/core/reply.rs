//! What one run's exit, stdout and stderr mean, as a function on values.

use career_adapter::check::Envelope;
use career_cases::{CANARY, core::Format};
use career_matrix::Release;
use process_boundary::{Ending, Outcome, Stop};
use serde_json::Value;

use super::{Halt, Judged, ensure, excerpt, miss};

/// The exit status of a Rust program that panicked. A negative one is a Windows exception.
const PANIC: i32 = 101;

/// An answer that is well formed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reply {
    Result(Value),
    Error {
        exit: i32,
        envelope: Envelope,
    },
    /// Either of those, written for people.
    Text {
        exit: i32,
        text: String,
    },
}

impl Reply {
    pub(crate) fn read(outcome: &Outcome, format: Format, release: &Release) -> Judged<Self> {
        let Outcome { stdout, stderr, .. } = outcome;
        let exit = exit_status(outcome)?;
        let is_discreet = !String::from_utf8_lossy(stderr).contains(CANARY);
        ensure!(
            is_discreet,
            "COR-8",
            "a diagnostic that repeats none of the input",
            excerpt(stderr)
        );
        ensure!(!outcome.stragglers, "COR-9", "no process left behind", "one that outlived Core");

        let (spoken, silent, silence) = match exit {
            0 => (stdout, stderr, "nothing on stderr beside a result"),
            _ => (stderr, stdout, "nothing on stdout beside an error"),
        };
        ensure!(silent.is_empty(), "COR-4", silence, excerpt(silent));
        let wrong = |expected: &str| {
            miss("COR-4", expected, format!("exit {exit} with {}", excerpt(spoken)))
        };
        let text = str::from_utf8(spoken).map_err(|_| wrong("UTF-8"))?;
        if format == Format::Text {
            let is_prose = text.ends_with('\n') && serde_json::from_str::<Value>(text).is_err();
            let reply = is_prose.then(|| Self::Text { exit, text: text.to_owned() });
            return reply.ok_or_else(|| wrong("lines of text that are not JSON"));
        }
        if exit != 0 {
            let reply =
                Envelope::parse(text, release).map(|envelope| Self::Error { exit, envelope });
            return reply.ok_or_else(|| wrong("one valid envelope, with a code of the release's"));
        }
        let object = text.strip_suffix('\n').filter(|it| it.starts_with('{') && it.ends_with('}'));
        let object = object.ok_or_else(|| wrong("one JSON object and one final newline"))?;
        if format == Format::JsonCompact && object.contains('\n') {
            return Err(wrong("one line"));
        }
        serde_json::from_str(object).map(Self::Result).map_err(|_| wrong("valid JSON"))
    }

    pub(crate) fn exit(&self) -> i32 {
        match self {
            Self::Result(_) => 0,
            Self::Error { exit, .. } | Self::Text { exit, .. } => *exit,
        }
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Result(_) => "a result".to_owned(),
            Self::Error { envelope, .. } => describe_error(envelope.code(), envelope.field_path()),
            Self::Text { exit, text } => format!("exit {exit} with {}", excerpt(text)),
        }
    }
}

pub(crate) fn describe_error(code: &str, field_path: Option<&str>) -> String {
    field_path.map_or_else(|| code.to_owned(), |path| format!("{code} at {path}"))
}

/// The status of a Core that ended in good order.
pub(super) fn exit_status(outcome: &Outcome) -> Judged<i32> {
    let crash =
        |how| miss("COR-6", "an answer", format!("{how}, with {}", excerpt(&outcome.stderr)));
    let flood = |stream| miss("COR-4", "output within the limits", format!("a flood on {stream}"));
    Err(match outcome.ending {
        Ending::Exited(exit @ (PANIC | ..0)) => crash(format!("a crash (exit {exit})")),
        Ending::Exited(exit) => return Ok(exit),
        Ending::Signalled => crash("death by a signal".to_owned()),
        Ending::Stopped(Stop::TimedOut) => miss("COR-6", "an answer", "a hang, until the deadline"),
        Ending::Stopped(Stop::StdoutOverflow) => flood("stdout"),
        Ending::Stopped(Stop::StderrOverflow) => flood("stderr"),
        Ending::Stopped(Stop::Cancelled) => Halt::Error("the run was interrupted".into()),
        Ending::Stopped(Stop::Refused | Stop::Io) => {
            Halt::Error("Core's output could not be read".into())
        }
    })
}
