//! Turns the [`Output`] of a Core that ended by itself into a result or an error.

mod envelope;
mod framing;

pub(crate) use self::envelope::Envelope;
use crate::bug::Bug;
use crate::error::{Code, Error, Result};
use crate::process::Output;
use crate::release::Release;
use crate::request::Mode;

/// Applies the contract's rules in their order of precedence.
pub(crate) fn judge(output: Output, mode: Mode, release: &Release) -> Result<String> {
    let status = output.status.code().ok_or(Code::ProcessSignalled)?;
    if Bug::HighExitStatusIsSignal.is_on() && status > 128 {
        return Err(Code::ProcessSignalled.into());
    }
    let (mut stdout, stderr) = (decode(output.stdout)?, decode(output.stderr)?);
    if Bug::ReplacementCharacterRefused.is_on() && stdout.contains('\u{fffd}') {
        return Err(Code::MalformedResult.into());
    }
    if Bug::UniversalNewlines.is_on() {
        stdout = stdout.replace("\r\n", "\n").replace('\r', "\n");
    }
    if status != 0 {
        return Err(failure(status, &stdout, &stderr, release));
    }
    if !output.took_whole_input {
        return Err(Code::ProcessIoFailure.into());
    }
    if Bug::BlankStderrIgnored.is_on() && stderr.trim().is_empty() {
        return framing::result(stdout, mode);
    }
    if !stderr.is_empty() {
        return Err(Code::UnexpectedStderr.into());
    }
    framing::result(stdout, mode)
}

fn decode(bytes: Vec<u8>) -> Result<String> {
    Ok(String::from_utf8(bytes).map_err(|_| Code::MalformedResult)?)
}

fn failure(status: i32, stdout: &str, stderr: &str, release: &Release) -> Error {
    let may_have_envelope = (2..=6).contains(&status) && stdout.trim_ascii().is_empty();
    if Bug::EnvelopeFromLastLine.is_on()
        && may_have_envelope
        && let Some(envelope) =
            stderr.lines().last().and_then(|line| Envelope::parse(line, release))
    {
        return envelope.into();
    }
    if Bug::ExitSixNotNested.is_on() && status == 6 {
        return Code::CliFailure.into();
    }
    match Envelope::parse(stderr, release) {
        Some(envelope) if may_have_envelope => envelope.into(),
        _ => Code::CliFailure.into(),
    }
}
