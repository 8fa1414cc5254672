//! The [`Request`] of a generated call, how Core treats it, and the answer that the contract gives.

use career_matrix::Operation::{self, *};
use fake_career::{Action, Bytes, Descendant, Edit, Faults, ScriptedOutput, Signal, Stream};
use proptest::{option, prelude::*, sample::select};

use crate::{
    Level, Platform,
    adapter::{ErrorCode, Mode, OptionalText, SideCall},
};

/// The operations that take a document, each with its limit in bytes, and then those that take none.
/// The two that a probe uses are left out, since their runs cannot be told from a probe's.
const OPERATIONS: &[(Operation, Option<usize>)] = &[
    (ResumeAnalyze, Some(262_144)),
    (ResumeEvaluate, Some(262_144)),
    (ResumeNormalize, Some(262_144)),
    (ResumeEnrich, Some(262_144)),
    (ResumeSuggestionsReview, Some(262_144)),
    (ResumeReplacementsReview, Some(262_144)),
    (JobNormalize, Some(262_144)),
    (ResumeVariantReview, Some(1_048_576)),
    (ResumeVariantMaterialize, Some(1_048_576)),
    (JobMatch, Some(1_048_576)),
    (CoreCapabilities, None),
    (SchemaList, None),
    (SchemaExport, None),
];

/// Sizes at and around the contract's limits and the usual sizes of buffers and pipes.
const SIZES: &[usize] = &[
    100, 4_096, 4_097, 8_193, 16_385, 32_769, 50_000, 50_001, 65_536, 65_537, 131_073, 262_144,
    600_000, 1_048_576, 1_048_577,
];

/// Text for a JSON string. Some of it changes if it is normalised, trimmed or decoded in pieces.
const FILLS: &[&str] = &["x", "${canary} ", "é e\u{301} €😀 \u{fb01}\u{a0}", r#"\n\u0041\"}{ "#];

#[derive(Clone, Debug)]
pub(super) struct Request {
    operation: Operation,
    input_limit: Option<usize>,
    mode: Mode,
    /// Without a size, the document is the operation's sample.
    size: Option<usize>,
    fill: &'static str,
}

/// What makes a request invalid.
#[derive(Clone, Copy, Debug)]
pub(super) enum Invalid {
    NotAnObject,
    Cut,
    TooLarge,
}

/// What Core does once it has read its document.
#[derive(Clone, Copy, Debug)]
pub(super) enum Behaviour {
    Honest,
    /// It prints this many bytes, which are a JSON object unless there is a flaw.
    Prints(usize, Option<Flaw>),
    PrintsLines(usize),
    /// It writes a valid envelope and exits with this status.
    Refuses(i32),
    Crashes,
    IsKilled,
    FloodsStderr,
    LeavesADescendant,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Flaw {
    Unclosed,
    InvalidUtf8,
    Warning,
    NoNewline,
    CarriageReturn,
}

impl Request {
    pub(super) fn strategy() -> impl Strategy<Value = Self> {
        let mode = select(&[Mode::Raw, Mode::Managed][..]);
        (select(OPERATIONS), mode, option::of(select(SIZES)), select(FILLS)).prop_map(
            |((operation, input_limit), mode, size, fill)| Self {
                operation,
                input_limit,
                mode,
                size,
                fill,
            },
        )
    }

    /// This request with a document, by which its run can be told from an overlapping call's.
    pub(super) fn with_a_document(&self) -> Self {
        let (operation, input_limit) = OPERATIONS[0].clone();
        self.input_limit.map_or(Self { operation, input_limit, ..self.clone() }, |_| self.clone())
    }

    /// The call that makes this request, with no fault.
    pub(super) fn to_call(&self, name: &str) -> SideCall {
        let size = self.size.zip(self.input_limit).map(|(size, limit)| size.min(limit));
        SideCall {
            name: name.to_owned(),
            operation: self.operation.clone(),
            mode: self.mode,
            schema_id: (self.operation == SchemaExport).then(|| "career.error.v1".into()),
            pad_to: size.map(|size| size.max(4_096)),
            ..SideCall::default()
        }
    }

    /// The call that makes this request of a Core that behaves so, and the error that it must give.
    /// The fake reads its document, follows `first`, and only then answers.
    pub(super) fn to_faulty_call(
        &self,
        name: &str,
        first: &[Action],
        behaviour: Behaviour,
    ) -> (SideCall, Option<ErrorCode>) {
        let mut call = self.to_call(name);
        let (actions, error) = behaviour.script(self, name);
        // The honest fake would refuse this document, so it goes only with a scripted answer.
        if let (Some(size), Some(Action::Answer(_))) = (call.pad_to, actions.first()) {
            call.input = Some(OptionalText::Given(self.object(name, size, "\"}".into())));
            call.pad_to = None;
        }
        if !(first.is_empty() && actions.is_empty()) {
            call.on =
                Faults::on(self.operation.id(), [&[Action::ReadStdin], first, &actions].concat());
        }
        (call, error)
    }

    pub(super) fn to_invalid_call(&self, name: &str, invalid: Invalid) -> SideCall {
        let request = self.with_a_document();
        let limit = request.input_limit.unwrap_or_default();
        let size = request.size.unwrap_or(SIZES[0]).min(limit - 2);
        let input = match invalid {
            Invalid::NotAnObject => {
                Bytes::Parts(vec!["[".into(), request.object(name, size, "\"}".into()), "]".into()])
            }
            Invalid::Cut => request.object(name, size, "\"".into()),
            Invalid::TooLarge => request.object(name, limit + 1, "\"}".into()),
        };
        SideCall { input: Some(OptionalText::Given(input)), pad_to: None, ..request.to_call(name) }
    }

    /// `bytes` bytes that start as a JSON object which names its call, and end with `tail`.
    fn object(&self, name: &str, bytes: usize, tail: Bytes) -> Bytes {
        let head = Bytes::Text(format!(r#"{{"${{canary}}":"{name} "#));
        Bytes::Filled { head: head.into(), fill: self.fill.into(), tail: tail.into(), bytes }
    }
}

impl Invalid {
    pub(super) fn strategy() -> impl Strategy<Value = Self> {
        select(&[Self::NotAnObject, Self::Cut, Self::TooLarge][..])
    }
}

impl Behaviour {
    pub(super) fn strategy(level: Level) -> impl Strategy<Value = Self> {
        use Flaw::*;
        let (flaws, failures): (&[Flaw], &[Self]) = match level {
            Level::Required => (
                &[Unclosed, InvalidUtf8, Warning],
                &[Self::Crashes, Self::IsKilled, Self::FloodsStderr],
            ),
            Level::Hardened => (
                &[Unclosed, InvalidUtf8, Warning, NoNewline, CarriageReturn],
                &[Self::Crashes, Self::IsKilled, Self::FloodsStderr, Self::LeavesADescendant],
            ),
        };
        let flaw = option::weighted(0.4, select(flaws));
        prop_oneof![
            2 => Just(Self::Honest),
            8 => (select(SIZES), flaw).prop_map(|(bytes, flaw)| Self::Prints(bytes, flaw)),
            2 => select(&[2, 3, 2_000, 2_001][..]).prop_map(Self::PrintsLines),
            2 => (2..=6).prop_map(Self::Refuses),
            3 => select(failures),
        ]
    }

    /// The fake's actions, and the error that the contract gives for them.
    fn script(self, request: &Request, name: &str) -> (Vec<Action>, Option<ErrorCode>) {
        use ErrorCode::*;
        let answer = |stdout: Bytes, stderr: &str, exit| {
            vec![Action::Answer(ScriptedOutput { stdout, stderr: stderr.into(), exit })]
        };
        let is_raw = request.mode == Mode::Raw;
        match self {
            Self::Honest => (Vec::new(), None),
            Self::Prints(bytes, flaw) => {
                let tail = match flaw {
                    None | Some(Flaw::Warning) => "\"}\n".into(),
                    Some(Flaw::Unclosed) => "}\n".into(),
                    Some(Flaw::InvalidUtf8) => Bytes::Hex { hex: b"\xe2\x82\"}\n".into() },
                    Some(Flaw::NoNewline) => "\"}".into(),
                    Some(Flaw::CarriageReturn) => "\"}\r\n".into(),
                };
                let stderr = if matches!(flaw, Some(Flaw::Warning)) { "${secret}\n" } else { "" };
                let error = match flaw {
                    _ if is_raw && bytes > 1_048_576 => Some(StdoutOverflow),
                    Some(Flaw::InvalidUtf8) => Some(MalformedResult),
                    Some(Flaw::Warning) => Some(UnexpectedStderr),
                    _ if is_raw && bytes > 50_000 => Some(ResultTooLarge),
                    Some(_) => Some(MalformedResult),
                    None => None,
                };
                (answer(request.object(name, bytes, tail), stderr, 0), error)
            }
            Self::PrintsLines(lines) => {
                let breaks = Bytes::Repeat { repeat: "\n".into(), times: lines - 1 };
                let head = Bytes::Text(format!(r#"{{"call":"{name}""#));
                let stdout = Bytes::Parts(vec![head, breaks, "}\n".into()]);
                let is_over = lines > if is_raw { 2_000 } else { 2 };
                (answer(stdout, "", 0), is_over.then_some(ResultTooManyLines))
            }
            Self::Refuses(exit) => {
                let envelope = format!(
                    r#"{{"schema_version":"career.error.v1","code":"invalid_json","message":"No {name}.","field_path":null}}"#
                );
                (answer(Bytes::default(), &envelope, exit), Some(CareerCliError))
            }
            Self::IsKilled if Platform::Unix.is_here() => {
                (vec![Action::Flush, Action::Die(Signal::Kill)], Some(ProcessSignalled))
            }
            Self::Crashes | Self::IsKilled => {
                (answer(Bytes::default(), "panic: ${secret} ${canary}\n", 101), Some(CliFailure))
            }
            Self::FloodsStderr => (vec![Action::Flood(Stream::Stderr)], Some(StderrOverflow)),
            Self::LeavesADescendant => {
                let descendant =
                    Descendant { actions: vec![Action::Hang], ..Descendant::default() };
                (vec![Action::Spawn(descendant)], None)
            }
        }
    }
}

/// The fault of a Core whose catalog is another release's.
pub(super) fn incompatible() -> Faults {
    let edit = Edit::Set("/core_version".into(), r#""99.0.0""#.into());
    Faults::on(CoreOperations.id(), [Action::Edit(edit)])
}
