//! A PDF parser can be made to loop, panic or fill memory, so it runs in a child process.

use std::{path::Path, time::Duration};

use process_boundary::{Bounds, CancellationToken, Ending, Environment, Program, Stop};

use super::Cause;

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_TEXT_BYTES: usize = 512 * 1024;

/// The reader takes a PDF on stdin, and gives its text on stdout or else one of these statuses.
pub(crate) mod protocol {
    pub(crate) const SUBCOMMAND: &str = "read-pdf";
    pub(crate) const MAX_FILE_BYTES: u64 = 10 * 1024 * 1024;
    pub(crate) const MAX_PAGES: usize = 20;

    pub(crate) const INVALID: u8 = 10;
    pub(crate) const ENCRYPTED: u8 = 11;
    pub(crate) const TOO_MANY_PAGES: u8 = 12;
}

pub(super) async fn extract(reader: &Path, pdf: &[u8]) -> Result<String, Cause> {
    let environment = Environment::of_this_process().allowing(Environment::SYSTEM);
    let child = Program::new(reader).arg(protocol::SUBCOMMAND).env(&environment).spawn();
    let bounds = Bounds::within(TIMEOUT).stdout(MAX_TEXT_BYTES);
    let never = CancellationToken::new();
    let outcome = child.map_err(Cause::PdfReaderFailed)?.run(pdf, bounds, &never).await;
    match outcome.ending {
        Ending::Exited(0) => match String::from_utf8(outcome.stdout) {
            Ok(text) if text.trim().is_empty() => Err(Cause::PdfWithoutText),
            Ok(text) => Ok(text),
            Err(_) => Err(Cause::PdfInvalid),
        },
        Ending::Exited(status) => Err(match u8::try_from(status) {
            Ok(protocol::INVALID) => Cause::PdfInvalid,
            Ok(protocol::ENCRYPTED) => Cause::PdfEncrypted,
            Ok(protocol::TOO_MANY_PAGES) => Cause::PdfTooManyPages,
            // A reader that runs out of heap or stack aborts, which is a status on Windows.
            _ => Cause::PdfTooCostly,
        }),
        Ending::Stopped(Stop::StdoutOverflow) => Err(Cause::TooLong),
        Ending::Stopped(Stop::TimedOut) | Ending::Signalled => Err(Cause::PdfTooCostly),
        Ending::Stopped(_) => Err(Cause::PdfInvalid),
    }
}
