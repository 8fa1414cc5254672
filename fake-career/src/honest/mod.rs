//! The fake's answers when no fault is scripted.
//!
//! For any command line and any input, [`answer`] gives the real Core's exit status, error code and
//! `field_path`. It applies Core's rules, in Core's order, and recognises no request.
//!
//! Results are synthetic. They have the real shape and follow from the input: a review returns the
//! items that it was given, and materializing applies them. Scores come from a few plain tests of
//! the text and say nothing about a resume.
//!
//! Two things that the real Core decides by its own parsing and scoring are simpler here:
//!
//! - A resume can be enriched when at most one of its summary, experience, education and skills is
//!   found, and only in those not found. A section is found under its heading; education is also
//!   found in a line that starts with the name of a degree.
//! - A suggestion or replacement may rest on any check, so `basis_action_not_current` never occurs.

mod command_line;
mod discovery;
mod format;
mod job;
mod refusal;
mod report;
mod resume;
mod review;
mod schemas;
mod source;

use std::{ffi::OsString, fs::File, io::Read};

use career_matrix::{Descriptor, Operation, Release};
use serde::de::{DeserializeOwned, IgnoredAny};

pub use self::report::SYNTHETIC;
use self::{
    command_line::{CommandLine, Parsed},
    format::Format,
    refusal::{Code, Refusal},
};
use crate::ProcessOutput;

/// What `release` answers to `args`, which leave out the program's name. `stdin` is read only for
/// `--input -`, and no further than one byte past the operation's limit.
pub fn answer(release: &Release, args: &[OsString], stdin: &mut dyn Read) -> ProcessOutput {
    match command_line::parse(release, args) {
        Parsed::CommandLine(call) => match perform(release, &call, stdin) {
            Ok(stdout) => ProcessOutput { stdout, ..ProcessOutput::default() },
            Err(refusal) => refusal.answer(call.format),
        },
        Parsed::Help(text) => {
            ProcessOutput { stdout: text.into_bytes(), ..ProcessOutput::default() }
        }
        Parsed::Invalid => Refusal::new(Code::InvalidArguments).answer(Format::Pretty),
    }
}

/// What `release` says in place of its [`answer`] when stdout will not take it.
pub fn output_write_failed(release: &Release, args: &[OsString]) -> ProcessOutput {
    let format = match command_line::parse(release, args) {
        Parsed::CommandLine(call) => call.format,
        Parsed::Help(_) | Parsed::Invalid => Format::Pretty,
    };
    Refusal::new(Code::OutputWriteFailed).answer(format)
}

/// The operation whose words start `args`, whatever follows them.
pub fn operation_of(release: &Release, args: &[OsString]) -> Option<Operation> {
    command_line::descriptor(release, args).map(|descriptor| descriptor.operation_id.clone())
}

fn perform(
    release: &Release,
    call: &CommandLine<'_>,
    stdin: &mut dyn Read,
) -> Result<Vec<u8>, Refusal> {
    let CommandLine { descriptor, format, schema, input } = call;
    let version = release.version.to_string();
    let document = match input {
        Some(path) if path == "-" => read(stdin, descriptor)?,
        Some(path) => {
            read(&mut File::open(path).map_err(|_| unreadable_input_refusal())?, descriptor)?
        }
        None => Vec::new(),
    };
    macro_rules! run {
        ($operation:path) => {
            format.render(&$operation(&parse(&document, release)?, &version)?)
        };
    }
    Ok(match (&descriptor.operation_id, schema) {
        (Operation::CoreCapabilities, _) => format.render(&discovery::capabilities(release)),
        (Operation::CoreOperations, _) => format.render(&release.catalog()),
        (Operation::SchemaList, _) => format.render(&discovery::schema_list(release)),
        (Operation::SchemaExport, Some(schema)) => format.render(&schemas::export(release, schema)),
        (Operation::SchemaBundle, Some(schema)) => format.render(&schemas::bundle(release, schema)),
        (Operation::ResumeEvaluate, _) => run!(resume::evaluate),
        (Operation::ResumeAnalyze, _) => run!(resume::analyze),
        (Operation::ResumeNormalize, _) => run!(resume::normalize),
        (Operation::ResumeEnrich, _) => run!(resume::enrich),
        (Operation::ResumeSuggestionsReview, _) => run!(review::suggestions),
        (Operation::ResumeReplacementsReview, _) => run!(review::replacements),
        (Operation::ResumeVariantReview, _) => run!(review::variant),
        (Operation::ResumeVariantMaterialize, _) => run!(review::materialize),
        (Operation::JobNormalize, _) => run!(job::normalize),
        (Operation::JobMatch, _) => run!(job::compare),
        _ => {
            if input.is_some() {
                parse::<IgnoredAny>(&document, release)?;
            }
            format.render(&discovery::placeholder_result(release, descriptor))
        }
    })
}

fn read(input: &mut dyn Read, descriptor: &Descriptor) -> Result<Vec<u8>, Refusal> {
    let limit = descriptor.maximum_input_bytes.unwrap_or_default();
    let mut bytes = Vec::new();
    input
        .take((limit as u64).saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(|_| unreadable_input_refusal())?;
    Code::CliInputTooLarge.when(bytes.len() > limit, "input")?;
    Ok(bytes)
}

fn unreadable_input_refusal() -> Refusal {
    Code::InputReadFailed.at("input")
}

/// serde takes an array for an object's members in order, and so do the releases with that defect.
fn parse<T: DeserializeOwned>(document: &[u8], release: &Release) -> Result<T, Refusal> {
    let takes_arrays = release.known_defects.iter().any(|defect| defect.requirement == "COR-10");
    let is_object = document.trim_ascii_start().starts_with(b"{");
    Code::InvalidJson.when(!is_object && !takes_arrays, "input")?;
    serde_json::from_slice(document).map_err(|_| Code::InvalidJson.at("input"))
}
