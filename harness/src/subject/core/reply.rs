//! A [`Reply`] is what one run's exit status, stdout and stderr mean.

use std::fmt;

use career_adapter::check::Envelope;
use career_cases::{CANARY, RequirementId as Id, core::OutputFormat};
use career_matrix::Release;
use process_boundary::{Ending, Outcome as Output, Stop};
use serde_json::Value;

use super::{quote, require, requirement_failure};
use crate::model::{NotPassed, Outcome};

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
    /// A result or an error in `--format text`.
    Text {
        exit: i32,
        text: String,
    },
}

impl Reply {
    pub(crate) fn read(output: &Output, format: OutputFormat, release: &Release) -> Outcome<Self> {
        let Output { stdout, stderr, .. } = output;
        let exit = exit_status(output)?;
        let keeps_input_private = !String::from_utf8_lossy(stderr).contains(CANARY);
        require!(
            keeps_input_private,
            Id::COR_8,
            "a diagnostic that repeats none of the input",
            quote(stderr)
        );
        require!(!output.stragglers, Id::COR_9, "no process left behind", "one that outlived Core");

        let (printed, other_stream, expected) = match exit {
            0 => (stdout, stderr, "nothing on stderr beside a result"),
            _ => (stderr, stdout, "nothing on stdout beside an error"),
        };
        require!(other_stream.is_empty(), Id::COR_4, expected, quote(other_stream));
        let wrong = |expected: &str| {
            requirement_failure(Id::COR_4, expected, format!("exit {exit} with {}", quote(printed)))
        };
        let text = str::from_utf8(printed).map_err(|_| wrong("UTF-8"))?;
        if format == OutputFormat::Text {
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
        if format == OutputFormat::JsonCompact && object.contains('\n') {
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
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Result(_) => f.write_str("a result"),
            Self::Error { envelope, .. } => {
                f.write_str(&describe_error(envelope.code(), envelope.field_path()))
            }
            Self::Text { exit, text } => write!(f, "exit {exit} with {}", quote(text)),
        }
    }
}

pub(crate) fn describe_error(code: &str, field_path: Option<&str>) -> String {
    field_path.map_or_else(|| code.to_owned(), |path| format!("{code} at {path}"))
}

/// The exit status, unless Core crashed or had to be stopped.
pub(crate) fn exit_status(output: &Output) -> Outcome<i32> {
    let crash = |how| {
        requirement_failure(
            Id::COR_6,
            "an answer",
            format!("{how}, with {}", quote(&output.stderr)),
        )
    };
    let flood = |stream| {
        requirement_failure(Id::COR_4, "output within the limits", format!("a flood on {stream}"))
    };
    Err(match output.ending {
        Ending::Exited(exit @ (PANIC | ..0)) => crash(format!("a crash (exit {exit})")),
        Ending::Exited(exit) => return Ok(exit),
        Ending::Signalled => crash("death by a signal".to_owned()),
        Ending::Stopped(Stop::TimedOut) => {
            requirement_failure(Id::COR_6, "an answer", "a hang, until the deadline")
        }
        Ending::Stopped(Stop::StdoutOverflow) => flood("stdout"),
        Ending::Stopped(Stop::StderrOverflow) => flood("stderr"),
        Ending::Stopped(Stop::Cancelled) => NotPassed::Error("the run was interrupted".into()),
        Ending::Stopped(Stop::Refused | Stop::Io) => {
            NotPassed::Error("Core's output could not be read".into())
        }
    })
}
