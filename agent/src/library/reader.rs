//! Runs the reader: the child process that takes the text out of a PDF or a Word file.
//!
//! A parser of those formats can be made to loop, panic or fill memory, so none runs in this one.

use std::{path::Path, time::Duration};

use process_boundary::{Bounds, CancellationToken, Ending, Environment, Outcome, Program, Stop};

use super::{Cause, Format};
use protocol::Failure;

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_TEXT_BYTES: usize = 512 * 1024;

/// The reader takes a file on stdin. It gives the text on stdout, or exits with a [`Failure`].
pub(crate) mod protocol {
    pub(crate) const READ_PDF: &str = "read-pdf";
    pub(crate) const READ_DOCX: &str = "read-docx";
    pub(crate) const MAX_FILE_BYTES: u64 = 10 * 1024 * 1024;
    /// The reader writes this to stderr once it knows that the system can give it its whole heap.
    pub(crate) const READY: &str = "ready\n";

    /// Why the reader gave no text. The number is its exit status.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) enum Failure {
        Invalid = 10,
        Encrypted,
        TooManyPages,
        UnmappedGlyph,
        TooLong,
    }
}

pub(super) async fn read(reader: &Path, format: Format, file: &[u8]) -> Result<String, Cause> {
    let subcommand = if format == Format::Pdf { protocol::READ_PDF } else { protocol::READ_DOCX };
    let environment = Environment::of_this_process().allowing(Environment::SYSTEM);
    let child = Program::new(reader).arg(subcommand).env(&environment).spawn();
    let child = child.map_err(|error| Cause::ReaderNotStarted(format, error))?;
    let bounds = Bounds::within(TIMEOUT).stdout(MAX_TEXT_BYTES);
    let Outcome { ending, stdout, stderr, .. } =
        child.run(file, bounds, &CancellationToken::new()).await;
    if ending != Ending::Exited(0) {
        return Err(cause_of_failed_read(format, ending, &stderr));
    }
    match String::from_utf8(stdout) {
        Ok(text) if format == Format::Pdf && text.trim().is_empty() => Err(Cause::PdfWithoutText),
        Ok(text) => Ok(text),
        Err(_) => Err(Cause::Invalid(format)),
    }
}

/// Tells a fault of the file from a fault of the system.
fn cause_of_failed_read(format: Format, ending: Ending, stderr: &[u8]) -> Cause {
    let is = |failure: Failure| ending == Ending::Exited(failure as i32);
    // Rust explains an abort for lack of heap or stack. A reader that the system killed is silent,
    // and one that could not load or reserve its heap was never ready.
    let aborted = stderr.strip_prefix(protocol::READY.as_bytes()).is_some_and(|it| !it.is_empty());
    match ending {
        _ if is(Failure::Invalid) => Cause::Invalid(format),
        _ if is(Failure::Encrypted) => Cause::Encrypted(format),
        _ if is(Failure::TooManyPages) => Cause::PdfTooManyPages,
        _ if is(Failure::UnmappedGlyph) => Cause::PdfUnmappedGlyph,
        _ if is(Failure::TooLong) => Cause::TooLong,
        Ending::Stopped(Stop::StdoutOverflow) => Cause::TooLong,
        Ending::Stopped(Stop::TimedOut) => Cause::TooCostly(format),
        _ if aborted => Cause::TooCostly(format),
        _ => Cause::ReaderStopped(format),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_that_the_system_stops_is_not_blamed_on_the_file() {
        let abort = "memory allocation of 9 bytes failed";
        for (ending, stderr, is_shortage) in [
            (Ending::Signalled, format!("ready\n{abort}"), false),
            (Ending::Exited(10), "ready\n".into(), false),
            (Ending::Stopped(Stop::TimedOut), "ready\n".into(), false),
            (Ending::Signalled, "ready\n".into(), true),
            (Ending::Signalled, abort.into(), true),
            (Ending::Exited(127), "error while loading shared libraries".into(), true),
            (Ending::Stopped(Stop::Io), String::new(), true),
        ] {
            let cause = cause_of_failed_read(Format::Pdf, ending, stderr.as_bytes());
            assert_eq!(cause.is_exhaustion(), is_shortage, "{ending:?} {stderr}");
        }
    }
}
