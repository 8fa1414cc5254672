use process_boundary::{Ending, Outcome, SpawnError, Stop};

use crate::{
    Code, Error,
    error::{CANCELLED, EXHAUSTED},
};

/// Fails if the process itself went wrong. Passing proves nothing: Pi exits 0 after a provider's
/// error too, so the transcript decides.
pub(crate) fn check_ending(outcome: &Outcome) -> Result<(), Error> {
    let message = match outcome.ending {
        // The transcript refused an event, and will give the reason.
        Ending::Stopped(Stop::Refused) => return Ok(()),
        Ending::Stopped(stop) => return Err(stopped(stop)),
        Ending::Exited(0) if outcome.stragglers => "Pi left processes behind. They were ended.",
        Ending::Exited(0) if !outcome.input_delivered => "Pi did not read the whole text.",
        Ending::Exited(0) => return Ok(()),
        Ending::Exited(_) => "Pi exited with an error. Check that it is signed in to OpenAI Codex.",
        Ending::Signalled => "Pi was killed by a signal.",
    };
    Err(Code::Process.because(message))
}

pub(super) fn stopped(stop: Stop) -> Error {
    match stop {
        Stop::Cancelled => CANCELLED,
        Stop::TimedOut => Code::Timeout.because("Pi did not finish in time."),
        Stop::StdoutOverflow => Code::Limit.because("Pi wrote over 16 MiB of events."),
        Stop::StderrOverflow => Code::Limit.because("Pi wrote over 1 MiB to stderr."),
        Stop::Refused | Stop::Io => Code::Process.because("Pi's output could not be read."),
    }
}

pub(super) fn not_started(error: SpawnError) -> Error {
    match error {
        SpawnError::Exhausted(_) => EXHAUSTED,
        SpawnError::SigchldIgnored => Code::Process.because(
            "This program ignores SIGCHLD, so it cannot learn how Pi ends. Restore that signal's default action.",
        ),
        SpawnError::Missing | SpawnError::NotExecutable(_) => {
            Code::Process.because("Node could not be started.")
        }
    }
}
